"""From executions to runs by process and day, with the rows that a replay of sessions needs."""

from collections.abc import Collection, Sequence
from datetime import date
from typing import Any, NamedTuple

import polars as pl

from lineage_assets.model.names import TableName, name_key
from lineage_assets.store.database import Database, frame_of
from lineage_assets.store.estate import id_frame
from lineage_assets.store.processes import Process

_LOGGED = """
    FROM processes p JOIN members m ON m.name = p.origin
    JOIN outlines o ON o.statement = p.statement AND o.parser = m.parser
    WHERE p.origin = $1 AND p.kind = 'query' AND p.base IS NULL AND o.body IS NOT NULL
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
               SELECT origin FROM work_names WHERE owned <> (key IN (SELECT key FROM versions WHERE "until" IS NULL)))"""
    )
    return database.column(
        "SELECT name FROM members WHERE name IN (SELECT connection FROM dirty_days) ORDER BY 1"
    )


def mark_all_days(database: Database, origin: str) -> None:
    database.run(
        "INSERT INTO dirty_days SELECT DISTINCT origin, day FROM process_days WHERE origin = $1", origin
    )


def logged_names(database: Database, origin: str) -> list[str]:
    """The last part of every name in a connection's log."""
    return database.column(f"SELECT DISTINCT unnest(o.names) {_LOGGED}", origin)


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
    database: Database, origin: str, names: Collection[TableName], owned: Collection[int]
) -> None:
    rows = [_WorkName(key := name_key(*name[:3]), *name[:3], key in owned) for name in names]
    database.run("DELETE FROM work_names WHERE origin = $1", origin)
    database.append("work_names", frame_of(_WorkName, rows).with_columns(origin=pl.lit(origin)))


def count_runs(database: Database, origin: str, varied: pl.DataFrame) -> None:
    """Count the dirty days again. `varied` gives the process of the rows whose session changed their meaning."""
    database.run(
        """INSERT INTO dirty_days
           SELECT DISTINCT $1, started::DATE FROM executions WHERE rowid IN (SELECT row FROM varied)
           UNION SELECT $1, day FROM process_days
           WHERE origin = $1 AND process IN (SELECT id FROM processes WHERE base IS NOT NULL)""",
        origin, varied=varied,
    )  # fmt: skip
    sealed = database.value("SELECT sealed_before FROM connections WHERE name = $1", origin) or date.min
    days = database.column(
        "SELECT DISTINCT day FROM dirty_days WHERE connection = $1 AND coalesce(day >= $2, true)",
        origin,
        sealed,
    )
    timed = [day for day in days if day]
    chosen = "(list_contains($2::DATE[], {day}) OR ({day} IS NULL AND $3))"
    parameters = origin, timed, None in days
    database.run(f"DELETE FROM process_days WHERE origin = $1 AND {chosen.format(day='day')}", *parameters)
    database.run(
        f"""INSERT INTO process_days
            WITH mine AS (
                SELECT coalesce(v.process, e.process) AS process, started, earliest, "user"
                FROM executions e LEFT JOIN varied v ON v.row = e.rowid
                WHERE connection = $1 AND (started IS NULL OR started >= $4)
            ), sightings AS (
                SELECT process, started AS moment, 1 AS runs, "user" FROM mine
                UNION ALL SELECT process, earliest, 0, "user" FROM mine WHERE earliest IS NOT NULL)
            SELECT $1, process, moment::DATE AS day, sum(runs), min(moment), max(moment, 2)[2], max(moment),
                list_distinct(list("user"))
            FROM sightings WHERE {chosen.format(day="moment::DATE")} GROUP BY process, day""",
        *parameters, min(timed, default=date.max), varied=varied,
    )  # fmt: skip
    database.run("DELETE FROM dirty_days WHERE connection = $1", origin)
