"""Walks the graph breadth first, with one query for each step."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from lineage_assets.graph.overlay import MANUAL
from lineage_assets.graph.results import Direction, Edge, EdgeType, End, Walk
from lineage_assets.graph.snapshot import Snapshot
from lineage_assets.model.errors import UsageError

KINDS = ("query", "view", "procedure", "dbt", "link", "manual")
Point = tuple[int, str | None]
"""A table, or one of its columns."""


class Link(NamedTuple):
    """An edge by the numbers of its tables."""

    source: int
    source_column: str | None
    target: int
    target_column: str | None

    def near(self, direction: Direction) -> Point:
        return self[:2] if direction == "downstream" else self[2:]

    def far(self, direction: Direction) -> Point:
        return self[2:] if direction == "downstream" else self[:2]

    @property
    def type(self) -> EdgeType:
        return (
            "table" if self.source_column is None else "indirect" if self.target_column is None else "direct"
        )


class Route(NamedTuple):
    direction: Direction
    depth: int | None = None
    indirect: bool = True
    """Indirect use is shown, and not followed further."""
    kinds: Collection[str] = ()
    connections: Collection[str] = ()
    limit: int | None = None


def sides(direction: Direction) -> tuple[str, str]:
    """The side of an edge that a walk comes from, and the one that it goes to."""
    return ("source", "target") if direction == "downstream" else ("target", "source")


def walk(snapshot: Snapshot, name: str | End, route: Route) -> Walk:
    snapshot.check_connections(route.connections)
    if unknown := set(route.kinds) - set(KINDS):
        raise UsageError(f"There is no kind of edge `{min(unknown)}`. Choose from: {', '.join(KINDS)}.")
    start = snapshot.find(name)
    depths, truncated = reach(snapshot, (start.id, start.column), route)
    edges = describe(snapshot, depths)
    tables = {start.id, *(link.far(route.direction)[0] for link in depths)}
    gaps = {edge.target for edge in edges if edge.partial}
    if start.column is not None:
        gaps |= _gaps_beside(snapshot, {start.id} | _passed(depths, route), route.direction)
    nodes = {node.name: node for node in snapshot.nodes(tables).values()}
    return Walk(
        start.end, route.direction, dict(sorted(nodes.items())), edges, truncated, bool(gaps), sorted(gaps)
    )


def reach(snapshot: Snapshot, start: Point, route: Route) -> tuple[dict[Link, int], bool]:
    """Each edge on the way with its depth, and whether the depth or the limit cut the walk short."""
    depths: dict[Link, int] = {}
    for depth, links in enumerate(steps(snapshot, [start], route), 1):
        if route.depth is not None and depth > route.depth:
            return depths, True
        if route.limit is not None and len(depths) + len(links) > route.limit:
            links.sort(key=lambda link: (link.type == "indirect", *link[:3], link.target_column or ""))
            return depths | dict.fromkeys(links[: route.limit - len(depths)], depth), True
        depths.update(dict.fromkeys(links, depth))
    return depths, False


def steps(snapshot: Snapshot, starts: Collection[Point], route: Route) -> Iterator[list[Link]]:
    """The new edges of each step. The starts are all tables, or all columns."""
    frontier, seen = set(starts), set(starts)
    of_columns = any(column is not None for _, column in starts)
    query = _step_query(route, of_columns)
    filters = {"kinds": list(route.kinds), "connections": list(route.connections)}
    entered: set[int] = set()
    while frontier:
        tables = {table for table, _ in frontier}
        rows = snapshot.rows(query, tables=list(tables), columns=list({c for _, c in frontier}), **filters)
        # Upstream, indirect use leads into the table, and counts when its first column is reached.
        wanted = frontier | {(table, None) for table in tables - entered}
        entered |= tables
        links = [link for link in map(Link._make, rows) if link.near(route.direction) in wanted]
        if links:
            yield links
        frontier = {link.far(route.direction) for link in links if link.type != "indirect"} - seen
        seen |= frontier


def _step_query(route: Route, of_columns: bool) -> str:
    near, far = sides(route.direction)
    conditions = [f"{near} IN (SELECT unnest($tables))"]
    if route.connections:
        conditions.append(f"{far} IN (SELECT id FROM nodes WHERE list_contains($connections, connection))")
    if not of_columns:
        conditions += ["list_contains($kinds, kind)"] if route.kinds else []
        return f"SELECT DISTINCT source, NULL, target, NULL FROM table_edges WHERE {' AND '.join(conditions)}"
    named = f"{near}_column IN (SELECT unnest($columns))"
    conditions.append(f"({named} OR target_column IS NULL)" if route.direction == "upstream" else named)
    if not route.indirect:
        conditions.append("target_column IS NOT NULL")
    if route.kinds:
        conditions.append(
            """(process, target) IN (SELECT (process, target) FROM table_edges WHERE list_contains($kinds, kind))"""
        )
    return f"""SELECT DISTINCT source, source_column, target, target_column FROM column_edges
               WHERE {" AND ".join(conditions)}"""


def describe(snapshot: Snapshot, depths: dict[Link, int]) -> list[Edge]:
    """Give links their names, kinds and marks, in order of depth and name."""
    nodes = snapshot.nodes(table for link in depths for table in (link.source, link.target))
    marks = _marks(snapshot, depths)
    edges = []
    for link, depth in depths.items():
        source, target = nodes[link.source], nodes[link.target]
        kinds, ambiguous, partial = marks[link]
        resolved = source.connection is not None and target.connection is not None
        ends = source.name, link.source_column, target.name, link.target_column
        edges.append(Edge(*ends, link.type, kinds, resolved, ambiguous, partial, depth))
    return sorted(edges, key=edge_order)


def edge_order(edge: Edge) -> tuple[int, str, str, str, str]:
    return edge.depth, edge.source, edge.source_column or "", edge.target, edge.target_column or ""


_WANTED = """(SELECT unnest($sources) AS source, unnest($reads::VARCHAR[]) AS source_column,
                     unnest($targets) AS target)"""
_TABLE_MARKS = f"""
    SELECT source, NULL, target, NULL, list(DISTINCT kind), bool_or(ambiguous), bool_or(partial)
    FROM table_edges SEMI JOIN {_WANTED} USING (source, target) GROUP BY source, target"""
# A flow between two columns of one table has no table edge, so its kind is that of its process.
_COLUMN_MARKS = f"""
    WITH flows AS MATERIALIZED (
        SELECT process, source, source_column, target, target_column
        FROM column_edges SEMI JOIN {_WANTED} USING (source, source_column, target))
    SELECT source, source_column, target, target_column,
           list(DISTINCT CASE WHEN process = {MANUAL} THEN 'manual' ELSE coalesce(t.kind, p.kind) END),
           bool_or(coalesce(t.ambiguous, false)), bool_or(coalesce(t.partial, p.partial, false))
    FROM flows LEFT JOIN table_edges t USING (process, source, target) LEFT JOIN all_processes p ON p.id = process
    GROUP BY ALL"""


def _marks(
    snapshot: Snapshot, links: Iterable[Link]
) -> dict[tuple[object, ...], tuple[tuple[str, ...], bool, bool]]:
    by_query = defaultdict(set)
    for link in links:
        by_query[_TABLE_MARKS if link.source_column is None else _COLUMN_MARKS].add(link[:3])
    marks = {}
    for query, keys in by_query.items():
        sources, reads, targets = map(list, zip(*keys, strict=True))
        for row in snapshot.rows(query, sources=sources, reads=reads, targets=targets):
            marks[row[:4]] = tuple(sorted(row[4])), bool(row[5]), bool(row[6])
    return marks


def _passed(depths: dict[Link, int], route: Route) -> set[int]:
    onward = (link for link, depth in depths.items() if link.type == "direct" and depth != route.depth)
    return {link.far(route.direction)[0] for link in onward}


def _gaps_beside(snapshot: Snapshot, tables: set[int], direction: Direction) -> set[str]:
    """A partial statement may move a column without giving any column edge, so its table edge is asked."""
    query = f"""SELECT DISTINCT target FROM table_edges
                WHERE partial AND {sides(direction)[0]} IN (SELECT unnest($tables))"""
    return {node.name for node in snapshot.nodes(snapshot.values(query, tables=list(tables))).values()}
