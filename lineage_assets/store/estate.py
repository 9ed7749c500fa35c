"""Shows the facts as one configuration sees them: temp tables and views that resolving and publishing share."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import polars as pl

from lineage_assets.model.names import TableName
from lineage_assets.store.database import Database, frame_of


class Member(NamedTuple):
    """A configured connection. `signature` covers the settings that change how its statements bind."""

    name: str
    connector: str
    dialect: str
    namespace: str | None
    owners: list[str]
    scope: list[str]
    parser: str
    time_limit: float
    kinds: list[str]
    """The kinds of process that count."""
    has_dbt: bool
    has_history: bool
    override_views: bool
    signature: int
    owner_signature: int
    """Covers the settings that change how other connections' statements see its tables."""


_VIEWS = """
    -- A connection with no crawl of its own takes its tables from its dbt artifacts.
    CREATE OR REPLACE TEMP TABLE members AS
        SELECT m.*, CASE WHEN crawled.catalog THEN 'catalog' WHEN crawled.dbt AND has_dbt THEN 'dbt' END AS source
        FROM configured m LEFT JOIN (
            SELECT connection, bool_or(source = 'catalog') AS catalog, bool_or(source = 'dbt') AS dbt
            FROM crawls WHERE accepted GROUP BY connection
        ) crawled ON crawled.connection = m.name;

    CREATE OR REPLACE TEMP TABLE excluded (id BIGINT);

    -- A dbt source only says that a table exists somewhere. Whoever crawls or builds it is its owner.
    CREATE OR REPLACE TEMP TABLE held_elsewhere AS
        SELECT key FROM table_versions v JOIN members m ON m.name = v.connection AND m.source = v.source
        WHERE v.kind <> 'source' AND v."until" IS NULL
            AND key IN (SELECT key FROM table_versions WHERE kind = 'source');

    CREATE OR REPLACE TEMP VIEW versions AS
        SELECT v.*, v.node IN (FROM excluded) AS filtered
        FROM table_versions v JOIN members m ON m.name = v.connection
        WHERE (v.source = m.source OR (v.kind = 'exposure' AND m.has_dbt))
            AND (v.kind <> 'source' OR v.key NOT IN (FROM held_elsewhere));

    CREATE OR REPLACE TEMP VIEW active_definitions AS
        SELECT d.*, p.kind, p.statement
        FROM definitions d JOIN members m ON m.name = d.connection JOIN processes p ON p.id = d.process
        WHERE (d.source <> 'dbt' OR m.has_dbt) AND d.node NOT IN (FROM excluded)
            AND d.process NOT IN (FROM excluded) AND (p.kind = 'function' OR list_contains(m.kinds, p.kind));

    CREATE OR REPLACE TEMP VIEW active_processes AS
        SELECT p.*, seen.* EXCLUDE (process)
        FROM processes p JOIN members m ON m.name = p.origin JOIN (
            SELECT process, min(first_seen) AS first_seen, max(last_seen) AS last_seen, sum(runs)::BIGINT AS runs,
                NULL::TIMESTAMP AS since, NULL::TIMESTAMP AS "until"
            FROM process_days GROUP BY process
            UNION ALL
            SELECT process, NULL, NULL, 0, if(bool_or(since IS NULL), NULL, min(since)),
                if(bool_or("until" IS NULL), NULL, max("until"))
            FROM active_definitions GROUP BY process
        ) seen ON seen.process = p.id
        WHERE list_contains(m.kinds, p.kind);
"""


def configure(database: Database, members: Sequence[Member]) -> None:
    database.run(_VIEWS, configured=frame_of(Member, members))


def exclude(database: Database, ids: Collection[int]) -> None:
    """Leave out these nodes and definitions, which filter patterns exclude."""
    database.append("excluded", id_frame(ids))


def filterable(database: Database, connection: str) -> list[tuple[int, str, TableName, bool]]:
    """(id, kind, name, whether it is a definition) for all that a connection has ever held."""
    rows = database.rows(
        """SELECT node, arg_max(kind, coalesce(since, '-infinity')), false, "database", "schema", name
           FROM table_versions WHERE connection = $1 AND kind <> 'exposure' GROUP BY ALL
           UNION
           SELECT d.process, p.kind, true, d."database", d."schema", d.name
           FROM definitions d JOIN processes p ON p.id = d.process WHERE connection = $1""",
        connection,
    )
    return [(id_, kind, TableName(*name), defined) for id_, kind, defined, *name in rows]


def id_frame(ids: Collection[int]) -> pl.DataFrame:
    return pl.DataFrame({"id": list(ids)}, schema={"id": pl.Int64})
