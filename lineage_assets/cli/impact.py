"""`impact`: what depends on a table or column, or on what a SQL file would change."""

from pathlib import Path

import click

from lineage_assets.cli import impact_report, render
from lineage_assets.cli.asking import limit_option, reading, with_forms
from lineage_assets.cli.parse import defaults_options, read_sql
from lineage_assets.exports import markdown
from lineage_assets.exports.spreadsheet import impact_csv
from lineage_assets.graph import Lineage
from lineage_assets.graph.results import Impact, Review


@click.command("impact")
@click.argument("name", required=False)
@click.option("--sql", "script", metavar="FILE", help="A script that has not run yet; - is standard input.")
@click.option("--connection", metavar="NAME", help="Where the script will run; else the one that it fits.")
@click.option("--target", metavar="TABLE", help="The table or view that the script's bare query defines.")
@defaults_options
@limit_option(30)
@with_forms("csv", "markdown")
@reading
def impact_command(
    lineage: Lineage, name: str | None, script: str | None, limit: int | None, form: str, **place: str | None
) -> None:
    """Show what breaks or changes with the table or column NAME, or with a SQL script.

    A script gives exit 1 when it breaks something or cannot be read.

    \b
    Examples:
      lineage-assets impact dim_customers.email
      lineage-assets impact --sql migration.sql --markdown
      lineage-assets impact --sql target/compiled/orders.sql --target marts.orders
    """
    if name and not script and name.lower().endswith(".sql") and Path(name).is_file():
        name, script = None, name
    if name is not None and script is None:
        if given := [option for option, value in place.items() if value]:
            raise click.UsageError(f"--{given[0]} describes a script. Use it with --sql FILE.")
        _show_impact(lineage.impact(name), form, limit)
    elif script is not None and name is None:
        review = lineage.review(read_sql(script), **place)
        _show_review(review, form, limit)
        if review.breaks or not review.complete:
            raise click.exceptions.Exit(1)
    else:
        raise click.UsageError("Give either the NAME of a table or column, or --sql FILE.")


def _show_impact(impact: Impact, form: str, limit: int | None) -> None:
    if form == "json":
        render.write_json(impact)
    elif form == "csv":
        render.write([impact_csv(impact)])
    elif form == "markdown":
        render.write([markdown.of_impact(impact, limit)])
    else:
        impact_report.show_impact(impact, limit)


def _show_review(review: Review, form: str, limit: int | None) -> None:
    if form == "json":
        render.write_json(review)
    elif form == "csv":
        render.write([impact_csv(*(change.impact for change in review.changes))])
    elif form == "markdown":
        render.write([markdown.of_review(review, limit)])
    else:
        impact_report.show_review(review, limit)
