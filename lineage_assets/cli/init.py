"""`lineage-assets init` and `lineage-assets schema`."""

import json
import shlex
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from pathlib import Path

import click

from lineage_assets.cli.new_file import create
from lineage_assets.cli.terminal import printable
from lineage_assets.config.locate import DEFAULT_NAME
from lineage_assets.model.errors import UsageError

SCHEMA_NAME = "lineage.schema.json"
FIRST_DAYS = 30


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path), default=".")
def init_command(folder: Path) -> None:
    """Write a starter configuration and Dagster workspace into FOLDER.

    A file that is already there is left as it is.

    \b
    Examples:
      lineage-assets init
      lineage-assets init estate
    """
    if (folder / DEFAULT_NAME).exists():
        raise UsageError(f"{folder / DEFAULT_NAME} is already there. Choose another folder, or move it away.")
    start = datetime.now(UTC).date() - timedelta(FIRST_DAYS)
    starters = {
        DEFAULT_NAME: _starter(DEFAULT_NAME).replace("START_DATE", str(start)),
        SCHEMA_NAME: _schema(),
        "workspace.yaml": _starter("workspace.yaml"),
        "dagster.yaml": _starter("dagster.yaml"),
    }
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    for name, text in starters.items():
        click.echo(f"{'wrote' if create(folder / name, text) else 'kept '} {printable(folder / name)}")
    enter = "" if folder.resolve() == Path.cwd() else f"  cd {printable(shlex.quote(str(folder)))}\n"
    click.echo(
        f"\nDescribe your connections in {DEFAULT_NAME}, then:\n{enter}"
        "  lineage-assets check   see what each connection can read\n"
        "  lineage-assets run     build the graph\n"
        "  dagster dev            run it from Dagster, with sensors and schedules"
    )


@click.command()
def schema_command() -> None:
    """Print the JSON Schema of the configuration, for an editor's completion and checks.

    \b
    Example, after an upgrade:
      lineage-assets schema > lineage.schema.json
    """
    click.echo(_schema(), nl=False)


def _schema() -> str:
    from lineage_assets.config.schema import json_schema

    return json.dumps(json_schema(), indent=2) + "\n"


def _starter(name: str) -> str:
    return (files("lineage_assets.cli") / "starter" / name).read_text(encoding="utf-8")
