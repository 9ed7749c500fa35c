"""What was added to the graph between two days, and what left it."""

from contextlib import closing
from datetime import UTC, date, datetime

from lineage_assets.graph.history import last_days
from lineage_assets.graph.results import Diff, Retired
from lineage_assets.graph.snapshot import Snapshot
from lineage_assets.graph.walk import Link, describe
from lineage_assets.model.errors import UsageError

_WEEK = 7
_TABLES = "SELECT DISTINCT source, NULL, target, NULL FROM table_edges WHERE resolved"
_COLUMNS = "SELECT DISTINCT source, source_column, target, target_column FROM column_edges WHERE resolved"
# Millions of column edges are compared by one digest for each target, and read only where those differ.
_DIGESTS = (
    f"SELECT target, bit_xor(hash(source, source_column, target_column)) FROM ({_COLUMNS}) GROUP BY target"
)


def diff(after: Snapshot, since: date | None) -> Diff:
    since = since or last_days(after, _WEEK + 1)[0] or after.as_of or datetime.now(UTC).date()
    if after.as_of and after.as_of < since:
        raise UsageError(f"The first day, {since}, is after the last, {after.as_of}. Swap them.")
    with closing(Snapshot(after.store, since, after.edits_path)) as before:
        changed = list({target for target, _ in set(before.rows(_DIGESTS)) ^ set(after.rows(_DIGESTS))})
        old, new = _links(before, changed), _links(after, changed)
        old_tables, new_tables = (set(side.values("SELECT id FROM owned_nodes")) for side in (before, after))
        return Diff(
            since,
            after.as_of,
            tables_added=sorted(node.name for node in after.nodes(new_tables - old_tables).values()),
            tables_removed=sorted(node.name for node in before.nodes(old_tables - new_tables).values()),
            added=sorted(describe(after, dict.fromkeys(new - old, 1)), key=lambda edge: edge.type != "table"),
            removed=_retired(before, after, old - new),
        )


def _links(snapshot: Snapshot, targets: list[int]) -> set[Link]:
    columns = snapshot.rows(f"{_COLUMNS} AND target IN (SELECT unnest($targets::BIGINT[]))", targets=targets)
    return set(map(Link._make, snapshot.rows(_TABLES) + columns))


def _retired(before: Snapshot, after: Snapshot, links: set[Link]) -> list[Retired]:
    query = """SELECT source, target, min(retired) FROM retired_table_flows
               WHERE target IN (SELECT unnest($targets::BIGINT[])) GROUP BY ALL"""
    rows = after.rows(query, targets=list({link.target for link in links}))
    nodes = after.nodes(table for row in rows for table in row[:2])
    reasons = {(nodes[source].name, nodes[target].name): reason for source, target, reason in rows}
    edges = sorted(describe(before, dict.fromkeys(links, 1)), key=lambda edge: edge.type != "table")
    # An edge that left while its statement lives on has lost a table or a column.
    return [Retired(edge, reasons.get((edge.source, edge.target), "uncrawled")) for edge in edges]
