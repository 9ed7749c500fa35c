"""Rule 9 as SQL: which flows hold at a moment. Publishing and looking back use the same queries."""

from datetime import date, timedelta

# A row with no time may be the latest, whenever the other rows of its statement ran.
_UNTIMED = "SELECT process FROM process_days WHERE day IS NULL"


def holds(alias: str, day: date | None) -> str:
    """Whether a row's crawl interval covers the end of `day`, or the present."""
    if day is None:
        return f'{alias}."until" IS NULL'
    return f'{_begun(alias, day)} AND ({alias}."until" IS NULL OR {alias}."until" >= {_end(day)})'


def _end(day: date) -> str:
    return f"(DATE '{day.isoformat()}' + INTERVAL 1 DAY)"


def _begun(alias: str, day: date) -> str:
    return f"({alias}.since IS NULL OR {alias}.since < {_end(day)})"


def runs_until(day: date) -> str:
    """The processes known by the end of `day`, with their runs up to then."""
    return f"""
        SELECT p.* REPLACE (d.first_seen AS first_seen, d.last_seen AS last_seen, coalesce(d.runs, 0) AS runs)
        FROM all_processes p LEFT JOIN (
            SELECT process, min(first_seen) AS first_seen, max(last_seen) AS last_seen, sum(runs)::BIGINT AS runs
            FROM process_days WHERE day IS NULL OR day < {_end(day)} GROUP BY process
        ) d ON d.process = p.id
        WHERE if(p.kind = 'query', d.process IS NOT NULL, {_begun("p", day)})
    """


def is_aged(alias: str, today: date, max_age_days: int | None) -> str:
    if max_age_days is None:
        return "false"
    oldest = today - timedelta(days=min(max_age_days, today.toordinal() - 1))
    return f"({alias}.kind = 'query' AND coalesce({alias}.last_seen < DATE '{oldest.isoformat()}', false))"


def judged_flows(flows: str, processes: str, day: date | None, aged: str) -> str:
    """`flows` (all columns but `retired`) with why each is retired at the end of `day`, or at present."""
    in_time = f"d.day < {_end(day)}" if day else "true"
    return f"""
        WITH last_replacements AS (
            SELECT target, max(moment, 2) AS moments
            FROM (
                SELECT r.target, unnest([d.previous_seen, d.last_seen]) AS moment
                FROM replacements r JOIN process_days d USING (process)
                WHERE {holds("r", day)} AND {in_time})
            WHERE moment IS NOT NULL GROUP BY target)
        SELECT f.*, CASE
            WHEN NOT ({holds("f", day)}) THEN if(f."until" = p."until", 'redefined', 'uncrawled')
            WHEN n.definition_only AND f.kind <> 'view' THEN 'overridden'
            WHEN p.kind = 'query' AND p.last_seen <= r.moments[2] AND p.last_seen < r.moments[1]
                AND p.id NOT IN ({_UNTIMED}) THEN 'replaced'
            WHEN {aged} THEN 'aged'
            END AS retired
        FROM ({flows}) f
        JOIN {processes} p ON p.id = f.process
        LEFT JOIN last_replacements r ON r.target = f.target
        LEFT JOIN nodes n ON n.id = f.target AND n.definition_only
        WHERE {_begun("f", day) if day else "true"}
    """


def settled_processes(judged: str, processes: str, aged: str) -> str:
    """Processes whose problems no longer matter: they have aged, or all that they wrote was replaced."""
    return f"""
        SELECT process FROM {judged} WHERE retired IS DISTINCT FROM 'uncrawled'
        GROUP BY process HAVING bool_and(retired IS NOT DISTINCT FROM 'replaced')
        UNION ALL SELECT id FROM {processes} p WHERE {aged}
    """
