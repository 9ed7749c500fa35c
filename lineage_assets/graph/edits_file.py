"""The YAML file of manual edits: plain enough to review in git, and safe for several editors at once."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal

import yaml

from lineage_assets.config.documents import expand, read_yaml
from lineage_assets.config.locate import config_file, output_folder
from lineage_assets.graph.files import replacing
from lineage_assets.graph.results import Edit, End
from lineage_assets.model.errors import ConfigError, StoreError

DEFAULT_NAME = "lineage-edits.yaml"
_SECTIONS: dict[str, Literal["add", "hide"]] = {"added": "add", "hidden": "hide"}
_KEYS = ("source", "source_column", "target", "target_column", "note")
_HEADER = "# Lineage edited by hand. Each edit rewrites this file, so use `note` and not comments.\n"
_LOCK_SECONDS = 30


def configured(config: Path | str | None) -> Path:
    file = config_file(config)
    document = read_yaml(file)
    named = document.get("edits") if isinstance(document, dict) else None
    return output_folder(file) / Path(str(expand(named or DEFAULT_NAME, "edits"))).expanduser()


def shape_fault(source: End, target: End) -> str | None:
    if source.column is None and target.column is not None:
        return "an edge into a column starts at a column. Name the source column too."
    if source.table == target.table and target.column in (None, source.column):
        return "no edge runs from a table or column to itself."
    return None


def read(path: Path) -> list[Edit]:
    document = (read_yaml(path) if path.exists() else None) or {}
    if not isinstance(document, dict) or not set(document) <= set(_SECTIONS):
        raise ConfigError(f"{path}: expected only the keys `added` and `hidden`, each with a list of edges.")
    edits = []
    for section, action in _SECTIONS.items():
        entries = document.get(section) or []
        if not isinstance(entries, list):
            raise ConfigError(f"{path}: {section}: expected a list of edges.")
        edits += [_edit(action, entry, f"{path}: {section}, edge {n}") for n, entry in enumerate(entries, 1)]
    return edits


def update(path: Path, change: Callable[[list[Edit]], list[Edit]]) -> None:
    """Read, change and replace the file under a lock, so that an edit made meanwhile is kept."""
    from filelock import FileLock, Timeout

    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(path.with_name(f".{path.name}.lock"), timeout=_LOCK_SECONDS, mode=0o600):
            text = _dump(change(read(path)))
            with replacing(path) as draft:
                draft.write_text(text, encoding="utf-8")
    except Timeout:
        raise StoreError(f"{path}: another editor has held it for {_LOCK_SECONDS} s. Try again.") from None


def _edit(action: Literal["add", "hide"], entry: object, place: str) -> Edit:
    if not isinstance(entry, dict) or not entry.get("source") or not entry.get("target"):
        raise ConfigError(f"{place}: expected a mapping with `source` and `target`.")
    for key, value in entry.items():
        if key not in _KEYS:
            raise ConfigError(f"{place}: unknown key `{key}`. Choose from: {', '.join(_KEYS)}.")
        if isinstance(value, bool | list | dict):
            raise ConfigError(f"{place}: `{key}` is not text. Put it in quotes.")
    texts = {key: str(value) for key, value in entry.items() if value not in (None, "")}
    source, target = (End(texts[side], texts.get(f"{side}_column")) for side in ("source", "target"))
    return Edit(action, source.table, source.column, target.table, target.column, texts.get("note", ""))


def _dump(edits: list[Edit]) -> str:
    ordered = sorted(edits, key=lambda e: (e.target, e.target_column or "", e.source, e.source_column or ""))
    document = {
        section: [{k: getattr(e, k) for k in _KEYS if getattr(e, k)} for e in ordered if e.action == action]
        for section, action in _SECTIONS.items()
    }
    return _HEADER + yaml.dump(
        document, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, width=110
    )
