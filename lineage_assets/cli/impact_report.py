"""Prints an impact, or a script's review, as text."""

from lineage_assets.cli import render
from lineage_assets.exports.wording import ACTIONS, PARTIAL, summary, verdict
from lineage_assets.graph.names import with_column
from lineage_assets.graph.results import Impact, Process, Review
from lineage_assets.model.plurals import count


def show_impact(impact: Impact, limit: int | None) -> None:
    render.say(render.bold(impact.subject))
    _body(impact, limit, "Breaks if it is dropped or renamed")


def show_review(review: Review, limit: int | None) -> None:
    render.say((render.alarm if review.breaks or not review.complete else render.good)(verdict(review)))
    for change in review.changes:
        render.heading(f"{ACTIONS[change.action]} {change.impact.subject}")
        if change.breaks:
            _body(change.impact, limit, "Breaks")
        else:
            render.say(summary(change.impact))
    if review.problems:
        render.heading("Problems")
        render.problem_list(review.problems)


def _body(impact: Impact, limit: int | None, breaking: str) -> None:
    render.say(summary(impact))
    _affected(breaking, impact, limit, breaks=True)
    _affected("Changes or goes stale with it", impact, limit, breaks=False)
    _readers(impact.readers, limit)
    if impact.users:
        render.say()
        render.say(render.bold("Tell: "), render.some(impact.users, limit or len(impact.users)))
    if impact.partial:
        render.say(render.warn(PARTIAL))


def _affected(title: str, impact: Impact, limit: int | None, breaks: bool) -> None:
    rows = [
        (
            one.depth,
            one.use,
            one.kind,
            render.beside(with_column(one.table, one.column), impact.subject.table),
        )
        for one in impact.affected
        if one.breaks == breaks
    ]
    if rows:
        render.heading(title)
        render.table(("depth", "use", "kind", "name"), rows[:limit])
        render.more(len(rows) - len(rows[:limit]))


def _readers(readers: list[Process], limit: int | None) -> None:
    if readers:
        render.heading("Read-only queries")
    for reader in readers[:limit]:
        users = f" by {render.some(reader.users, 3)}" if reader.users else ""
        render.say(
            f"  {count(reader.runs, 'run')} in {reader.origin}{users}, last {render.moment(reader.last_seen)}"
        )
        render.say("    ", render.dim(render.one_line(reader.sql or "", 140)))
    render.more(len(readers) - len(readers[:limit]))
