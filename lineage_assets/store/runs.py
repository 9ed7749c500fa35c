"""From executions to runs by process and day, with the rows that a replay of sessions needs."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from lineage_assets.model.names import TableName
from lineage_assets.store.database import Database, frame_of
from lineage_assets.store.estate import id_frame
from lineage_assets.store.processes import Process

_LOGGED = """
    FROM processes p JOIN members m ON m.name = p.origin
    JOIN outlines o ON o.statement = p.statement AND o.parser = m.parser
    WHERE p.origin = $1 AND p.kind = 'query' AND p.base IS NULL AND o.body IS NOT NULL
"""
_IS_DIRTY = "EXISTS (FROM dirty WHERE dirty.origin = d.origin AND dirty.day IS NOT DISTINCT FROM d.day)"
_COUNT_RUNS = f"""
    INSERT INTO process_days
    WITH mine AS (
        SELECT connection AS origin, coalesce(v.process, e.process) AS process, started, earliest, "user"
        FROM executions e LEFT JOIN varied v ON v.row = e.rowid
        WHERE connection IN (SELECT origin FROM dirty) AND NOT rolled_up AND (started IS NULL OR started >= $1)
    ), sightings AS (
        SELECT origin, process, started::DATE AS day, 1 AS runs, started AS first, started AS moment, "user" FROM mine
        UNION ALL
        SELECT origin, process, earliest::DATE, 0, earliest, earliest, "user" FROM mine WHERE earliest IS NOT NULL
        UNION ALL
        SELECT origin, process, day, unnest([runs]), first_seen, unnest([last_seen, previous_seen]), unnest(users)
        FROM compacted_days WHERE day >= $1)
    SELECT origin, process, day, sum(runs), min(first), max(moment, 2)[2], max(moment),
        coalesce(list(DISTINCT "user") FILTER ("user" IS NOT NULL), [])
    FROM sightings d WHERE {_IS_DIRTY} GROUP BY origin, process, day
"""


class _WorkName(NamedTuple):
    key: int
    database: str | None
    schema: str | None
    name: str
    owned: bool


def dirty_origins(database: Database) -> list[str]:
    """Those with new rows, and those for which a work table has found an owner or lost one."""
    database.run(
        """INSERT INTO dirty_days SELECT DISTINCT origin, day FROM process_days WHERE origin IN (
               SELECT origin FROM work_names
               WHERE owned <> (key IN (SELECT key FROM versions WHERE "until" IS NULL)))"""
    )
    return database.column(
        "SELECT name FROM members WHERE name IN (SELECT connection FROM dirty_days) ORDER BY 1"
    )


def mark_all_days(database: Database, origins: list[str]) -> None:
    sql = (
        "INSERT INTO dirty_days SELECT DISTINCT origin, day FROM process_days WHERE list_contains($1, origin)"
    )
    database.run(sql, origins)


def replay_signs(database: Database, origins: list[str]) -> list[tuple[str, bool, list[str], list[str]]]:
    """For each log: whether it shapes sessions or had work tables, its names, and its destinations as written."""
    return database.rows(
        """SELECT p.origin, bool_or(o.shapes_session) OR p.origin IN (SELECT origin FROM work_names),
               list_distinct(flatten(list(o.names))), list_distinct(list(p.destination))
           FROM processes p JOIN outlines o USING (statement)
           WHERE list_contains($1, p.origin) AND p.kind = 'query' GROUP BY p.origin ORDER BY p.origin""",
        origins,
    )


def logged_destinations(database: Database, origin: str) -> list[tuple[int, str]]:
    return database.rows(f"SELECT p.id, p.destination {_LOGGED} AND p.destination IS NOT NULL", origin)


def shaping_processes(database: Database, origin: str) -> list[tuple[Process, bytes]]:
    return _with_bodies(database.rows(f"SELECT p.*, o.body {_LOGGED} AND o.shapes_session", origin))


def processes_naming(database: Database, origin: str, names: Collection[str]) -> list[int]:
    return database.column(
        f"SELECT DISTINCT id FROM (SELECT p.id, unnest(o.names) AS name {_LOGGED}) SEMI JOIN asked USING (name)",
        origin, asked=pl.DataFrame({"name": list(names)}, {"name": pl.String}),
    )  # fmt: skip


def logged_processes(database: Database, origin: str, ids: Collection[int]) -> list[tuple[Process, bytes]]:
    sql = f"SELECT p.*, o.body {_LOGGED} AND p.id IN (FROM asked)"
    return _with_bodies(database.rows(sql, origin, asked=id_frame(ids)))


def _with_bodies(rows: Sequence[tuple[Any, ...]]) -> list[tuple[Process, bytes]]:
    return [(Process._make(row[:-1]), row[-1]) for row in rows]


def owned_keys(database: Database, keys: Collection[int]) -> set[int]:
    sql = 'SELECT key FROM versions WHERE "until" IS NULL AND key IN (FROM asked)'
    return set(database.column(sql, asked=id_frame(keys)))


def rows_to_replay(
    database: Database,
    origin: str,
    always: Collection[int],
    in_sessions: Collection[int],
    uses: Collection[int],
) -> pl.DataFrame:
    """In order: the rows of `always`, those of `in_sessions` that have a session, and the sessions of `uses`."""
    return database.frame(
        """SELECT rowid AS row, process, session FROM executions WHERE connection = $1 AND (
               process IN (FROM always) OR (session IS NOT NULL AND process IN (FROM in_sessions))
               OR session IN (SELECT session FROM executions WHERE connection = $1 AND process IN (FROM uses)))
           ORDER BY started NULLS FIRST, source, position, id""",
        origin, always=id_frame(always), in_sessions=id_frame(in_sessions), uses=id_frame(uses),
    )  # fmt: skip


def store_work_names(
    database: Database, origin: str, names: Mapping[TableName, int], owned: Collection[int]
) -> None:
    """Each name comes with the key under which its owner would have it."""
    rows = [_WorkName(key, *name[:3], key in owned) for name, key in names.items()]
    found = frame_of(_WorkName, rows).with_columns(origin=pl.lit(origin))
    # Compacted processes cannot be replayed, and still need the names that they were found with.
    database.run(
        """DELETE FROM work_names WHERE origin = $1 AND (key IN (SELECT key FROM found)
               OR key IN (SELECT key FROM versions WHERE "until" IS NULL) OR owned
               OR origin NOT IN (SELECT origin FROM compacted_days))""",
        origin, found=found,
    )  # fmt: skip
    database.append("work_names", found)


def count_runs(database: Database, origins: list[str], varied: pl.DataFrame) -> None:
    """Count the dirty days again. `varied` gives the process of the rows whose session changed their meaning."""
    dirty = database.frame(
        """FROM (
               SELECT connection AS origin, day FROM dirty_days
               UNION SELECT connection, started::DATE FROM executions SEMI JOIN varied ON row = executions.rowid
               UNION SELECT origin, day FROM process_days
               WHERE process IN (SELECT id FROM processes WHERE base IS NOT NULL))
           WHERE list_contains($1, origin)""",
        origins, varied=varied,
    )  # fmt: skip
    database.run(f"DELETE FROM process_days d WHERE {_IS_DIRTY}", dirty=dirty)
    database.run(_COUNT_RUNS, dirty["day"].min() or date.max, varied=varied, dirty=dirty)
    # Rows that another run has mined and not parsed yet could not be replayed, so their days stay dirty.
    database.run(
        """DELETE FROM dirty_days WHERE list_contains($1, connection) AND connection NOT IN (
               SELECT origin FROM processes WHERE statement NOT IN (SELECT statement FROM outlines))""",
        origins,
    )
