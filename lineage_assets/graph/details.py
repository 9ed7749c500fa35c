"""One table's columns, descriptions, tags and problems."""

from lineage_assets.graph import problems, tags
from lineage_assets.graph.results import Column, Degree, Details, End
from lineage_assets.graph.snapshot import Snapshot

_NEIGHBOURS = """
    SELECT (SELECT count(DISTINCT source) FROM table_edges WHERE target = $id),
           (SELECT count(DISTINCT target) FROM table_edges WHERE source = $id)"""
_COLUMNS = """
    SELECT name, coalesce(type, ''), coalesce(description, ''), tags, coalesce(up.n, 0), coalesce(down.n, 0)
    FROM (FROM node_columns WHERE node = $id)
    FULL JOIN (SELECT target_column AS name, count(DISTINCT (source, source_column)) AS n FROM column_edges
               WHERE target = $id AND target_column IS NOT NULL GROUP BY ALL) up USING (name)
    FULL JOIN (SELECT source_column AS name, count(DISTINCT (target, target_column)) AS n FROM column_edges
               WHERE source = $id GROUP BY ALL) down USING (name)
    ORDER BY position NULLS LAST, name"""


def details(snapshot: Snapshot, table: str) -> Details:
    found = snapshot.find(End(table))
    query = "SELECT description, tags FROM nodes WHERE id = $id"
    [(description, labels)] = snapshot.rows(query, id=found.id)
    columns = [
        Column(name, kind, text, tuple(own or ()), tags.reaching(snapshot, (found.id, name)), up, down)
        for name, kind, text, own, up, down in snapshot.rows(_COLUMNS, id=found.id)
    ]
    [(upstream, downstream)] = snapshot.rows(_NEIGHBOURS, id=found.id)
    degree = Degree(upstream, downstream, len(columns))
    troubles = problems.of_table(snapshot, found.id)
    return Details(found.node, description or "", tuple(labels or ()), columns, degree, troubles)
