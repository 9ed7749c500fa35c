"""The published graph's tables as external assets, as they are when the code location loads."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from graphlib import CycleError, TopologicalSorter
from typing import Any
from urllib.parse import quote

import dagster as dg

from lineage_assets.graph.snapshot import Snapshot
from lineage_assets.orchestration.layout import Layout
from lineage_assets.orchestration.metadata import markdown_text

_TABLES = """
    SELECT n.id, n.connection, n."database", n."schema", n.name, n.kind, n.description, c.connector
    FROM owned_nodes n JOIN connections c ON c.name = n.connection ORDER BY ALL
"""
_COLUMNS = "SELECT node, name, type, description FROM node_columns ORDER BY node, position"
_EDGES = "SELECT DISTINCT target, source FROM table_edges WHERE resolved ORDER BY ALL"
_COLUMN_EDGES = """
    SELECT DISTINCT target, target_column, source, source_column FROM column_edges
    WHERE resolved AND target_column IS NOT NULL ORDER BY ALL
"""


def table_specs(layout: Layout) -> list[dg.AssetSpec]:
    if not layout.config.store.exists():
        return []
    with closing(Snapshot(layout.config.store, edits=layout.config.edits)) as graph:
        tables, columns, edges, column_edges = map(graph.rows, (_TABLES, _COLUMNS, _EDGES, _COLUMN_EDGES))
    keys = {row[0]: dg.AssetKey([*layout.prefix, "tables", *filter(None, row[1:5])]) for row in tables}
    sources: dict[int, list[int]] = {node: [] for node in keys}
    for target, source in edges:
        if target in keys and source in keys:
            sources[target].append(source)
    cyclic = _break_cycles(sources)
    schemas, lineages = _schemas(columns), _column_lineage(column_edges, keys)
    specs = []
    for node, connection, *parts, kind, description, connector in tables:
        name = ".".join(filter(None, parts))
        page = (
            f"{layout.config.explorer_url.rstrip('/')}/#/table?name={quote(f'{connection}/{name}', safe='')}"
        )
        metadata = {
            "dagster/table_name": name,
            "dagster/column_schema": dg.TableSchema(schemas[node]),
            "dagster/column_lineage": dg.TableColumnLineage(lineages[node]),
            "explorer": dg.MetadataValue.url(page),
        }
        if node in cyclic:
            metadata["sources_in_a_cycle"] = ", ".join(
                keys[source].to_user_string() for source in cyclic[node]
            )
        specs.append(
            dg.AssetSpec(
                keys[node],
                deps=[keys[source] for source in sources[node]],
                description=markdown_text(description or f"A {kind.replace('_', ' ')} of {connection}."),
                group_name=layout.name("tables", connection),
                kinds={connector},
                metadata=metadata,
            )
        )
    return specs


def _break_cycles(sources: dict[int, list[int]]) -> dict[int, list[int]]:
    """Dagster's graph may have no cycle. Takes out, and returns, the edges that close one."""
    removed = defaultdict(list)
    while True:
        try:
            TopologicalSorter(sources).prepare()
        except CycleError as error:
            *_, source, target = error.args[1]
            sources[target].remove(source)
            removed[target].append(source)
        else:
            return removed


def _schemas(columns: list[Any]) -> dict[int, list[dg.TableColumn]]:
    schemas = defaultdict(list)
    for node, name, type_name, description in columns:
        schemas[node].append(
            dg.TableColumn(name, type_name or "unknown", markdown_text(description or "") or None)
        )
    return schemas


def _column_lineage(
    edges: list[Any], keys: Mapping[int, dg.AssetKey]
) -> dict[int, dict[str, list[dg.TableColumnDep]]]:
    lineages: dict[int, dict[str, list[dg.TableColumnDep]]] = defaultdict(dict)
    for target, target_column, source, source_column in edges:
        if source in keys:
            lineages[target].setdefault(target_column, []).append(
                dg.TableColumnDep(keys[source], source_column)
            )
    return lineages
