"""A small log, ways to write it, and ways to read a file back."""

import csv
import io
import json
import time
from datetime import datetime
from uuid import uuid4

import polars as pl

from lineage_assets.config.connection import Connection, Generic
from lineage_assets.connectors.files.logs import read_log
from lineage_assets.connectors.protocol import HISTORY_SCHEMA

HEADER = ["query_id", "query_text", "database_name", "start_time", "user_name"]
ROWS = [
    ["q1", 'INSERT INTO a.café (x, y)\nSELECT x, "y" FROM a.src; -- a|b', "p", "2026-01-02 10:00:00", "zoë"],
    ["q2", "SELECT 1 FROM b.t", "p", "2026-01-15 23:30:05", ""],
]
EXPECTED = [
    ("q1", ROWS[0][1], "p", datetime(2026, 1, 2, 10), "zoë"),
    ("q2", ROWS[1][1], "p", datetime(2026, 1, 15, 23, 30, 5), None),
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def settings(connector="bigquery", **options):
    return (Generic if connector == "generic" else Connection)(connector=connector, **options)


def as_csv(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return text.getvalue()


def as_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def as_bytes(write, frame, **options):
    content = io.BytesIO()
    write(frame, content, **options)
    return content.getvalue()


def saved(folder, content, name="log.csv"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(folder, content, name="log.csv", **options):
    """(rows, problems)"""
    batches = list(read_log(saved(folder, content, name), settings(**options)))
    assert all(batch.rows.schema == HISTORY_SCHEMA for batch in batches)
    rows = pl.concat([HISTORY_SCHEMA.to_frame(), *(batch.rows for batch in batches)])
    return rows, [problem for batch in batches for problem in batch.problems]


def clean(folder, content, *columns, **options):
    """The columns of a file that has no bad row; the values themselves for one column."""
    rows, problems = read(folder, content, **options)
    assert problems == []
    return rows[columns[0]].to_list() if len(columns) == 1 else rows.select(columns).rows()


def wait_until_logged(server):
    """PostgreSQL's log collector is a process of its own, which may lag behind the sessions."""
    mark, deadline = uuid4().hex, time.monotonic() + 60
    server.run("postgres", f"SELECT '{mark}'")
    while not all(mark.encode() in path.read_bytes() for path in (server.csvlog, server.jsonlog)):
        assert time.monotonic() < deadline, "the server's log stands still"
        time.sleep(0.05)
