"""One row for each table edge and column edge, as CSV or Parquet."""

from collections.abc import Iterator
from pathlib import Path

from lineage_assets.exports.selection import Selection
from lineage_assets.exports.spreadsheet import csv_rows, csv_text
from lineage_assets.graph.overlay import MANUAL
from lineage_assets.store.database import literal

_MARKS = f"""
    array_to_string(list_sort(list(DISTINCT if(process = {MANUAL}, 'manual', coalesce(e.kind, p.kind)))),
        ' ') AS kinds,
    array_to_string(list_sort(list_distinct(flatten(list(p.owners)))), ' ') AS owners,
    coalesce(bool_or(ambiguous), false) AS ambiguous, coalesce(bool_or(e.partial), false) AS partial"""
_ROWS = f"""
    SELECT CASE WHEN source_column IS NULL THEN 'table' WHEN target_column IS NULL THEN 'indirect'
                ELSE 'direct' END AS type,
           s.connection AS source_connection, s."database" AS source_database, s."schema" AS source_schema,
           s.name AS source_table, source_column,
           t.connection AS target_connection, t."database" AS target_database, t."schema" AS target_schema,
           t.name AS target_table, target_column,
           kinds, owners, s.connection IS NOT NULL AND t.connection IS NOT NULL AS resolved, ambiguous,
               partial
    FROM (
        SELECT source, NULL AS source_column, target, NULL AS target_column, {_MARKS}
        FROM chosen_tables e LEFT JOIN processes p ON p.id = process GROUP BY source, target
        UNION ALL
        SELECT source, source_column, target, target_column, {_MARKS}
        FROM chosen_columns LEFT JOIN chosen_tables e USING (process, source, target)
        LEFT JOIN processes p ON p.id = process GROUP BY source, source_column, target, target_column)
    JOIN ends s ON s.id = source JOIN ends t ON t.id = target
    ORDER BY s.place, t.place, source_column NULLS FIRST, target_column"""


def csv(selection: Selection) -> Iterator[str]:
    yield csv_text(selection.snapshot.values(f"DESCRIBE {_ROWS}"), [])
    yield from map(csv_rows, selection.snapshot.batches(_ROWS))


def parquet(selection: Selection, path: Path) -> None:
    options = "FORMAT parquet, COMPRESSION zstd, USE_TMP_FILE false"
    selection.snapshot.rows(f"COPY ({_ROWS}) TO {literal(path)} ({options})")
