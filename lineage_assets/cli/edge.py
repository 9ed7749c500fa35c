"""`edge`: adds, hides, removes and lists edges by hand."""

import click

from lineage_assets.cli import render
from lineage_assets.cli.asking import reading, with_forms, with_lineage
from lineage_assets.exports.spreadsheet import csv_of
from lineage_assets.graph import Lineage, edits
from lineage_assets.graph.overlay import ends_of
from lineage_assets.graph.results import Edit

_note_option = click.option("--note", default="", help="Why, for whoever reads the edit later.")


@click.group("edge")
def edge_command() -> None:
    """Edit lineage by hand. The edits live in lineage-edits.yaml, and survive every run.

    \b
    Examples:
      lineage-assets edge add crm.contacts.email customers.email --note "nightly export"
      lineage-assets edge hide scratch_orders daily_revenue
      lineage-assets edge list
    """


@edge_command.command("add")
@click.argument("source")
@click.argument("target")
@_note_option
@with_forms()
@with_lineage
def _add(lineage: Lineage, source: str, target: str, note: str, form: str) -> None:
    """Add an edge between two tables or two columns, or from a column that only filters a table.

    \b
    Example:
      lineage-assets edge add crm.contacts.email customers.email --note "nightly export"
    """
    _report(lineage, "Added", [edits.add(lineage, source, target, note)], form)


@edge_command.command("hide")
@click.argument("source")
@click.argument("target")
@_note_option
@with_forms()
@with_lineage
def _hide(lineage: Lineage, source: str, target: str, note: str, form: str) -> None:
    """Hide a derived edge that is wrong. A table edge takes its column edges with it.

    \b
    Example:
      lineage-assets edge hide scratch_orders daily_revenue --note "a one-off repair"
    """
    _report(lineage, "Hid", [edits.hide(lineage, source, target, note)], form)


@edge_command.command("remove")
@click.argument("source")
@click.argument("target")
@with_forms()
@with_lineage
def _remove(lineage: Lineage, source: str, target: str, form: str) -> None:
    """Take back an edit: remove an added edge, or show a hidden one again.

    \b
    Example:
      lineage-assets edge remove scratch_orders daily_revenue
    """
    _report(lineage, "Took back the edit of", edits.remove(lineage, source, target), form)


@edge_command.command("list")
@with_forms("csv")
@reading
def _list(lineage: Lineage, form: str) -> None:
    """List the edits, and say which have no effect.

    \b
    Example:
      lineage-assets edge list --json
    """
    found = edits.listed(lineage)
    if form == "json":
        render.write_json(found)
    elif form == "csv":
        render.write([csv_of(Edit, found)])
    elif not found:
        render.say("There are no edits. `lineage-assets edge add SOURCE TARGET` makes one.")
    else:
        for edit in found:
            render.say(
                "added   " if edit.action == "add" else "hidden  ", _arrow(edit), "  ", render.dim(edit.note)
            )
            _warn_if_inactive(edit)


def _report(lineage: Lineage, verb: str, changed: list[Edit], form: str) -> None:
    if form == "json":
        render.write_json(changed)
        return
    for edit in changed:
        render.say(f"{verb} {_arrow(edit)} in {lineage.snapshot().edits_path}.")
        _warn_if_inactive(edit)


def _warn_if_inactive(edit: Edit) -> None:
    if edit.inactive:
        render.say("        ", render.warn(f"No effect: {edit.inactive}"))


def _arrow(edit: Edit) -> str:
    return " -> ".join(map(str, ends_of(edit)))
