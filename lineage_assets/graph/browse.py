"""One table and its surroundings, in pieces small enough to draw."""

from collections.abc import Collection

from lineage_assets.graph import problems, tags
from lineage_assets.graph.results import Column, Degree, Details, Direction, Edge, End, Neighbours
from lineage_assets.graph.snapshot import Snapshot
from lineage_assets.graph.walk import Link, describe, sides

_DEGREES = """
    WITH wanted AS (SELECT unnest($ids) AS id)
    SELECT id, coalesce(up.n, 0), coalesce(down.n, 0), coalesce(own.n, 0) FROM wanted
    LEFT JOIN (SELECT target AS id, count(DISTINCT source) AS n FROM table_edges
               WHERE target IN (FROM wanted) GROUP BY ALL) up USING (id)
    LEFT JOIN (SELECT source AS id, count(DISTINCT target) AS n FROM table_edges
               WHERE source IN (FROM wanted) GROUP BY ALL) down USING (id)
    LEFT JOIN (SELECT node AS id, count(*) AS n FROM node_columns
               WHERE node IN (FROM wanted) GROUP BY ALL) own USING (id)"""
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
    degree = _degrees(snapshot, [found.id])[found.id]
    troubles = problems.of_table(snapshot, found.id)
    return Details(found.node, description or "", tuple(labels or ()), columns, degree, troubles)


def neighbours(snapshot: Snapshot, table: str, direction: Direction, offset: int, limit: int) -> Neighbours:
    found = snapshot.find(End(table))
    near, far = sides(direction)
    query = f"""
        SELECT id FROM (SELECT DISTINCT id, connection, "database", "schema", name FROM nodes
                        WHERE id IN (SELECT {far} FROM table_edges WHERE {near} = $id))
        ORDER BY connection NULLS LAST, "database", "schema", name LIMIT $limit OFFSET $offset"""
    page = snapshot.values(query, id=found.id, limit=limit, offset=offset)
    pairs = [(found.id, other) if direction == "downstream" else (other, found.id) for other in page]
    edges = describe(snapshot, {Link(source, None, target, None): 1 for source, target in pairs})
    nodes = snapshot.nodes([found.id, *page])
    degrees = {nodes[number].name: degree for number, degree in _degrees(snapshot, list(nodes)).items()}
    total = getattr(degrees[found.node.name], direction)
    return Neighbours(
        found.node, direction, total, offset, [nodes[number] for number in page], edges, degrees
    )


def edges_among(snapshot: Snapshot, tables: Collection[str], columns: bool) -> list[Edge]:
    ids = [found[0].id for found in snapshot.finder.candidates([End(t) for t in tables]) if len(found) == 1]
    ends = "source, source_column, target, target_column" if columns else "source, NULL, target, NULL"
    query = f"""SELECT DISTINCT {ends} FROM {"column_edges" if columns else "table_edges"}
                WHERE source IN (SELECT unnest($ids::BIGINT[]))
                    AND target IN (SELECT unnest($ids::BIGINT[]))"""
    return describe(snapshot, dict.fromkeys(map(Link._make, snapshot.rows(query, ids=ids)), 1))


def _degrees(snapshot: Snapshot, ids: list[int]) -> dict[int, Degree]:
    return {number: Degree(*counts) for number, *counts in snapshot.rows(_DEGREES, ids=ids)}
