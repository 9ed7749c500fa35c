"""Which files a connection's paths stand for."""

import glob
import os
import re
from pathlib import Path

from lineage_assets.config.connection import Connection
from lineage_assets.connectors.files.streams import unreadable
from lineage_assets.model.errors import SourceError

_FORMATS = r"\.(csv|tsv|psv|tab|txt|json|jsonl|ndjson|parquet|pq|xlsx|xlsm|xls|ods|sql)"
_COMPRESSIONS = r"\.(gz|gzip|zst|zstd|bz2|xz|zip)"
_SHARD = r"[^.]*\d[^.]*"
_DATA_FILE = re.compile(
    rf"(.*{_FORMATS}(\.\d+)?|{_SHARD})({_COMPRESSIONS})?|[^.]*{_COMPRESSIONS}", re.IGNORECASE
)
_NOT_DATA = re.compile(
    r"\.|~\$|_(success|started|committed|metadata|delta_log|_macosx)|readme", re.IGNORECASE
)
CATALOG_FILES = ("columns", "tables", "views", "routines")


def log_files(settings: Connection) -> list[Path]:
    """The file, the data files in and below the folder, or what the glob matches."""
    path = settings.query_log_file_path
    if path is None:
        return []
    if path.is_file():
        return [path]
    if not path.exists() and not glob.has_magic(str(path)):
        raise SourceError(f"{path}: no such file or folder. Check `query_log_file_path`.")
    files = set()
    for match in [path] if path.exists() else _matches(path):
        files.update(_data_files(match) if match.is_dir() else [match])
    if files and settings.catalog_path and settings.catalog_path.is_dir():
        files.difference_update(*_catalog_candidates(settings.catalog_path).values())
    if not files:
        raise SourceError(
            f"{path}: found no CSV, JSON, Parquet, .xlsx or .sql file there. Check `query_log_file_path`."
        )
    return sorted(files)


def log_label(path: Path, settings: Connection) -> str:
    """Short, and the same wherever the estate is kept."""
    root = settings.query_log_file_path or path
    folder = next((parent for parent in (root, *root.parents) if parent in path.parents), path.parent)
    return path.relative_to(folder).as_posix()


def catalog_files(folder: Path) -> dict[str, list[Path]]:
    """For each of CATALOG_FILES: its file, the shards of it, or none."""
    if not folder.is_dir():
        cause = "it is a file" if folder.exists() else "no such folder"
        raise SourceError(f"{folder}: {cause}. Set `catalog_path` to the folder that holds columns.csv.")
    files = _catalog_candidates(folder)
    for kind, paths in files.items():
        if len(whole := [path.name for path in paths if _stem(path) == kind and path.parent == folder]) > 1:
            raise SourceError(f"{folder}: both {whole[0]} and {whole[1]} hold the {kind}. Remove one.")
    if not files["columns"]:
        raise SourceError(
            f"{folder}: there is no columns.csv (or .jsonl, .parquet, .xlsx). Export "
            "INFORMATION_SCHEMA.COLUMNS into this folder, or check `catalog_path`."
        )
    return files


def _catalog_candidates(folder: Path) -> dict[str, list[Path]]:
    try:
        entries = sorted(folder.iterdir())
    except OSError as error:
        raise unreadable(folder, error) from None
    files = [entry for entry in entries if _is_data(entry.name) and ".sql" not in entry.name.lower()]
    found = {}
    for kind in CATALOG_FILES:
        shard = re.compile(rf"{kind}([-_](part|\d+))+")
        chosen = [e for e in files if _stem(e) == kind] or [e for e in files if shard.fullmatch(_stem(e))]
        chosen = chosen or [entry for entry in entries if entry.name.lower() == kind]
        found[kind] = [file for e in chosen for file in (_data_files(e) if e.is_dir() else [e])]
    return found


def _stem(path: Path) -> str:
    return path.name.lower().partition(".")[0]


def _is_data(name: str) -> bool:
    return bool(_DATA_FILE.fullmatch(name)) and not _NOT_DATA.match(name)


def _matches(pattern: Path) -> list[Path]:
    """The folders that exist are taken as they are, brackets in their names too."""
    root = next(parent for parent in pattern.parents if parent.is_dir())
    names = glob.glob(str(pattern.relative_to(root)), root_dir=root, recursive=True)  # noqa: PTH207
    return [root / name for name in names if not Path(name).name.startswith("~$")]


def _data_files(folder: Path) -> list[Path]:
    def refuse(error: OSError) -> None:
        raise unreadable(Path(error.filename), error)

    files = []
    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not _NOT_DATA.match(name)]
        files += [Path(parent, name) for name in names if _is_data(name)]
    return sorted(files)
