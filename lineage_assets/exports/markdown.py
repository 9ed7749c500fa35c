"""An impact report for a pull request. Names stand in code spans, where they mention and link nobody."""

import re
from collections.abc import Iterator, Sequence

from lineage_assets.exports.wording import ACTIONS, PARTIAL, summary, verdict
from lineage_assets.graph.names import with_column
from lineage_assets.graph.results import Impact, Review

_SQL_WIDTH = 160


def of_impact(impact: Impact, limit: int | None) -> str:
    return "\n\n".join([f"## Lineage impact of {_code(impact.subject)}", *_blocks(impact, limit)]) + "\n"


def of_review(review: Review, limit: int | None) -> str:
    blocks = ["## Lineage impact", f"**{verdict(review)}**"]
    for change in review.changes:
        blocks.append(f"### {ACTIONS[change.action]} {_code(change.impact.subject)}")
        blocks += _blocks(change.impact, limit) if change.breaks else [summary(change.impact)]
    if review.problems:
        rows = [(p.reason, _cell(p.reference), _cell(p.hint)) for p in review.problems]
        blocks += ["### Problems", _table(("Reason", "Reference", "Hint"), rows, limit)]
    return "\n\n".join(blocks) + "\n"


def _blocks(impact: Impact, limit: int | None) -> Iterator[str]:
    yield summary(impact)
    if affected := [
        (
            "**breaks**" if a.breaks else "changes",
            _cell(with_column(a.table, a.column)),
            a.use,
            a.depth,
            _cell(a.via),
        )
        for a in impact.affected
    ]:
        yield _table(("Effect", "Table or column", "Use", "Depth", "Reads"), affected, limit)
    if readers := [
        (
            _cell((r.sql or r.id)[:_SQL_WIDTH]),
            r.runs,
            f"{r.last_seen or ''}"[:10],
            ", ".join(map(_cell, r.users)),
        )
        for r in impact.readers
    ]:
        yield _table(("Read-only query", "Runs", "Last run", "Users"), readers, limit)
    if impact.users:
        yield f"Tell: {', '.join(map(_code, impact.users))}"
    if impact.partial:
        yield PARTIAL


def _table(header: Sequence[str], rows: Sequence[Sequence[object]], limit: int | None) -> str:
    lines = [
        "| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows[:limit])
    ]
    hidden = len(rows) - len(rows[:limit])
    return "\n".join(lines) + (f"\n\nAnd {hidden:,} more." if hidden else "")


def _code(text: object) -> str:
    flat = " ".join(str(text).split())
    fence = "`" * (max(map(len, re.findall("`+", flat)), default=0) + 1)
    return f"{fence} {flat} {fence}" if "`" in flat else f"`{flat or ' '}`"


def _cell(text: object) -> str:
    """A bar ends a cell even inside a code span, unless an odd number of backslashes stands before it."""
    return re.sub(r"(\\*)\|", r"\1\1\\|", _code(text))
