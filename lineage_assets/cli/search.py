"""`search`: finds tables and columns by parts of their names."""

import click

from lineage_assets.cli import render
from lineage_assets.cli.asking import connection_option, reading, with_forms
from lineage_assets.graph import Lineage


@click.command("search")
@click.argument("words", nargs=-1)
@connection_option
@click.option("--limit", type=click.IntRange(1, 10**6), default=20, show_default=True, help="The most hits.")
@with_forms()
@reading
def search_command(
    lineage: Lineage, words: tuple[str, ...], connection: str | None, limit: int, form: str
) -> None:
    """Find tables and columns. The last word is a part of the name, and the others narrow the table down.

    \b
    Examples:
      lineage-assets search revenue
      lineage-assets search customers email
    """
    hits = lineage.search(" ".join(words), limit=limit, connection=connection)
    if form == "json":
        render.write_json(hits)
    elif hits:
        for hit in hits:
            render.say(hit.name, "  ", render.dim(hit.node.kind if hit.column is None else "column"))
    else:
        render.say("No table or column has such a name.")
