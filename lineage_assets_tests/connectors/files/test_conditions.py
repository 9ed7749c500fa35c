import json

import pytest

from lineage_assets.connectors.files import conditions
from lineage_assets.model.errors import SourceError
from lineage_assets_tests.connectors.files.samples import as_csv, as_lines, clean, read, saved

LOG = as_csv(
    [
        ["job_id", "query", "USER_EMAIL", "creation_time", "bytes", "cache_hit"],
        ["a", "SELECT 'secret'", "svc@x", "15/01/2026 10:00", "900", "true"],
        ["b", "INSERT t SELECT 1", "ana@x", "16/01/2026 10:00", "10000", "false"],
        ["c", "SELECT 2", "", "17/01/2026 10:00", "", ""],
    ]
)
NESTED = [
    {"job_id": "a", "query": "SELECT 1", "info": {"team": "x"}, "labels": [{"key": "dag", "value": "1"}]},
    {"job_id": "b", "query": "SELECT 1", "labels": []},
]


@pytest.mark.parametrize(
    ("condition", "kept"),
    [
        ("user_email LIKE 'svc%'", "a"),
        ('`User_Email` != "svc@x"', "b"),
        ("j.user_email IS NULL -- a comment", "c"),
        ("bytes > 1000", "b"),
        ("bytes / 100 BETWEEN 1 AND 10 OR COALESCE(bytes, 0) = 0", "ac"),
        ("bytes LIKE '9%'", "a"),
        ("NOT cache_hit", "b"),
        ("creation_time >= '2026-01-16'", "bc"),
        ("creation_time < TIMESTAMP_SUB(TIMESTAMP '2026-01-17', INTERVAL 1 DAY)", "a"),
        ("REGEXP_CONTAINS(query, r'^INSERT\\s')", "b"),
        ("query_text LIKE 'SELECT%' AND user_name IS NOT NULL", "a"),
        ("error_result.reason IS NULL", "abc"),
        ("FALSE", ""),
    ],
)
def test_a_condition_keeps_the_rows_for_which_it_holds(tmp_path, condition, kept):
    assert clean(tmp_path, LOG, "query_id", filter_condition=condition) == list(kept)


@pytest.mark.parametrize("write", [as_lines, json.dumps])
@pytest.mark.parametrize(
    "condition",
    ["info.team = 'x'", "info IS NOT NULL", "EXISTS (SELECT 1 FROM UNNEST(labels) AS l WHERE l.key = 'dag')"],
)
def test_a_condition_reads_nested_fields(tmp_path, write, condition):
    assert clean(tmp_path, write(NESTED), "query_id", filter_condition=condition) == ["a"]


def test_a_condition_is_written_in_the_connections_dialect(tmp_path):
    assert clean(tmp_path, LOG, "query_id", connector="mssql", filter_condition="LEN([query]) = 8") == ["c"]


@pytest.mark.parametrize(
    ("condition", "cause"),
    [
        ("user_emial = 'x'", "no column `user_emial`. Did you mean `user_email`"),
        ("bytes >", "not valid SQL"),
        ("query = 'open", "not valid SQL"),
        ("no_such_function(query)", "no_such_function"),
        ("CAST(query AS INT) = 1", "failed on a value"),
        ("TRUE; DROP TABLE log", "one condition"),
        ("TRUE) UNION (SELECT 1", "not valid SQL"),
    ],
)
def test_a_bad_condition_is_a_clear_error_that_quotes_no_row(tmp_path, condition, cause):
    with pytest.raises(SourceError, match=f"`filter_condition` cannot be applied.*{cause}") as refusal:
        read(tmp_path, LOG, filter_condition=condition)
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize(
    "condition",
    [
        "query IN (SELECT content FROM read_text('{path}'))",
        "EXISTS (FROM '{path}')",
        "EXISTS (SELECT 1 FROM glob('{path}'))",
        "EXISTS (SELECT 1 FROM log, LATERAL read_csv('{path}'))",
        "EXISTS (SELECT 1 FROM UNNEST([1]), LATERAL read_csv('{path}'))",
        "getenv('PATH') <> ''",
    ],
)
def test_a_condition_can_read_nothing_but_the_rows(tmp_path, condition):
    condition = condition.format(path=saved(tmp_path, "a\nprivate\n", "other.csv"))
    with pytest.raises(SourceError, match="cannot be applied") as refusal:
        read(tmp_path, LOG, connector="generic", dialect="duckdb", filter_condition=condition)
    assert "private" not in str(refusal.value)


def test_a_condition_that_runs_on_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(conditions, "SECONDS_FOR_A_BATCH", 0.2)
    numbers = "UNNEST(GENERATE_ARRAY(1, 100000))"
    endless = f"(SELECT MAX(a * b + c) FROM {numbers} AS a, {numbers} AS b, {numbers} AS c) > 0"
    with pytest.raises(SourceError, match="took over"):
        read(tmp_path, LOG, filter_condition=endless)
