"""`diff`: what changed between two days."""

from datetime import date

import click

from lineage_assets.cli import render
from lineage_assets.cli.asking import limit_option, with_forms, with_lineage
from lineage_assets.cli.options import DAY
from lineage_assets.exports.spreadsheet import csv_text
from lineage_assets.graph import Lineage
from lineage_assets.graph.results import Diff, Edge


@click.command("diff")
@click.option("--from", "since", type=DAY, help="The earlier day; else a week before the last mined one.")
@click.option("--to", "--as-of", "as_of", type=DAY, help="The later day; else now.")
@limit_option(30)
@with_forms("csv")
@with_lineage
def diff_command(lineage: Lineage, since: date | None, limit: int | None, form: str) -> None:
    """Compare the graph at the end of two days (UTC).

    \b
    Examples:
      lineage-assets diff
      lineage-assets diff --from 2026-01-01 --to 2026-01-31 --csv
    """
    diff = lineage.diff(since)
    if form == "json":
        render.write_json(diff)
    elif form == "csv":
        render.write([_csv(diff)])
    else:
        _show(diff, limit)


def _csv(diff: Diff) -> str:
    changes = [("added", edge, "") for edge in diff.added] + [
        ("removed", r.edge, r.reason) for r in diff.removed
    ]
    return csv_text(
        ("change", "type", "source", "source_column", "target", "target_column", "kinds", "reason"),
        (
            (how, e.type, e.source, e.source_column, e.target, e.target_column, e.kinds, why)
            for how, e, why in changes
        ),
    )


def _show(diff: Diff, limit: int | None) -> None:
    span = f"the end of {diff.since} to {f'the end of {diff.until}' if diff.until else 'now'}"
    changed = diff.added or diff.removed or diff.tables_added or diff.tables_removed
    render.say(render.bold(f"From {span}" + ("" if changed else ", nothing changed.")))
    added = [(edge, render.marks(edge)) for edge in diff.added]
    removed = [(one.edge, render.dim(one.reason)) for one in diff.removed]
    _section(
        "Tables", [(name, "") for name in diff.tables_added], [(n, "") for n in diff.tables_removed], limit
    )
    _section("Table edges", _lines(added, of_tables=True), _lines(removed, of_tables=True), limit)
    _section("Column edges", _lines(added, of_tables=False), _lines(removed, of_tables=False), limit)


def _lines(edges: list[tuple[Edge, render.Styled]], of_tables: bool) -> list[tuple[str, str]]:
    return [(render.arrow(edge), note) for edge, note in edges if (edge.type == "table") == of_tables]


def _section(
    title: str, added: list[tuple[str, str]], removed: list[tuple[str, str]], limit: int | None
) -> None:
    if added or removed:
        render.heading(f"{title}: {len(added):,} added, {len(removed):,} removed")
    for sign, lines in ((render.good("+"), added), (render.alarm("-"), removed)):
        for text, note in lines[:limit]:
            render.say("  ", sign, " ", text, "  ", note)
        render.more(len(lines) - len(lines[:limit]))
