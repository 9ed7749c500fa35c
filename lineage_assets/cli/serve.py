"""`serve`: the lineage explorer."""

from contextlib import suppress
from pathlib import Path

import click

from lineage_assets.cli.options import config_option, store_option
from lineage_assets.cli.terminal import printable
from lineage_assets.explorer.access import TOKEN_VARIABLE, Access
from lineage_assets.explorer.app import create_app
from lineage_assets.explorer.days import Days
from lineage_assets.explorer.server import address_of, listen, server_for


@click.command()
@config_option
@store_option
@click.option(
    "--host", default="127.0.0.1", show_default=True, help="Any but a loopback address needs a token."
)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8765, show_default=True, help="0 takes a free one."
)
@click.option(
    "--token",
    envvar=TOKEN_VARIABLE,
    help=f"The secret that users must give. Prefer ${TOKEN_VARIABLE}, which no process list shows.",
)
@click.option("--read-only", is_flag=True, help="Refuse manual edits.")
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    help="A name by which browsers reach it; repeatable.",
)
def serve_command(
    config: Path | None,
    store: Path | None,
    host: str,
    port: int,
    token: str | None,
    read_only: bool,
    names: tuple[str, ...],
) -> None:
    """Start the lineage explorer. Each newly published run shows without a restart.

    \b
    Examples:
      lineage-assets serve
      lineage-assets serve --store lineage.duckdb --port 9000 --read-only
      LINEAGE_EXPLORER_TOKEN=... lineage-assets serve --host 0.0.0.0 --allow-host lineage.example.com
    """
    access = Access(host, token, read_only, names)
    days = Days(store, config)
    with listen(host, port) as listener:
        if not days.now.store.exists():
            missing = printable(days.now.store)
            click.echo(f"There is no store at {missing} yet. `lineage-assets run` makes it.", err=True)
        click.echo(f"The explorer is at {address_of(listener)}  (Ctrl-C stops it)")
        with suppress(KeyboardInterrupt):
            server_for(create_app(days, access)).run([listener])
