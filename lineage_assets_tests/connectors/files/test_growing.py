"""A log that only grew costs its new rows, and gives what a whole reading gives."""

import pytest

from lineage_assets.connectors.files import delimited, streams
from lineage_assets.connectors.files.logs import has_only_grown, read_log
from lineage_assets_tests.connectors.files.samples import (
    HEADER,
    RECORDS,
    ROWS,
    as_csv,
    as_lines,
    saved,
    settings,
)
from lineage_assets_tests.support import Estate

FORMS = {
    "csv": ("Title\n" + as_csv([HEADER, *ROWS, ["bad"], *ROWS * 2, ["bad"], *ROWS])).encode(),
    "json lines": (
        as_lines(RECORDS) + "bad\n" + as_lines(RECORDS * 2) + "bad\n" + as_lines(RECORDS)
    ).encode(),
}
FORMS["windows csv"] = FORMS["csv"].decode().replace("\n", "\r\n").encode("cp1252")


def given(batches):
    return [row for batch in batches for row in batch.rows.rows()], [
        p for batch in batches for p in batch.problems
    ]


@pytest.mark.parametrize("block", [200, 10_000])
@pytest.mark.parametrize("form", FORMS)
def test_reading_on_from_a_bookmark_gives_the_rest_wherever_the_file_was_cut(
    tmp_path, monkeypatch, form, block
):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    monkeypatch.setattr(delimited, "SMALL_BYTES", 0)
    content, resumed = FORMS[form], 0
    expected = given(list(read_log(saved(tmp_path, content), settings())))
    for cut in [*range(250, len(content), 71), len(content)]:
        early = list(read_log(saved(tmp_path, content[:cut]), settings()))
        while early and not early[-1].bookmark:
            early.pop()
        if early:
            path, resumed = saved(tmp_path, content), resumed + 1
            assert has_only_grown(path, early[-1].bookmark)
            assert given([*early, *read_log(path, settings(), early[-1].bookmark)]) == expected, cut
    assert resumed > 3


@pytest.mark.parametrize("content", [FORMS["csv"].replace(b"q1", b"q9") + b"more\n", FORMS["csv"][:-5]])
def test_a_file_that_was_rewritten_has_not_only_grown(tmp_path, content):
    [batch] = read_log(saved(tmp_path, FORMS["csv"]), settings())
    assert not has_only_grown(saved(tmp_path, content), batch.bookmark)


@pytest.mark.parametrize("content", ["query_text,session_id\nSELECT 1,s\n", "job_id,query\n1,SELECT 1\n"])
def test_rows_that_depend_on_others_leave_no_bookmark(tmp_path, content):
    assert [batch.bookmark for batch in read_log(saved(tmp_path, content), settings())] == [None]


@pytest.mark.slow
def test_mining_reads_only_the_new_rows_and_keeps_what_the_old_ones_showed(tmp_path):
    def copy(target, day):
        return f"{target},INSERT p.d.{target} SELECT id FROM p.d.s,{day} 10:00:00\n"

    def rows_read(content, **days):
        saved(tmp_path, content)
        return estate.run(**days)["a"][1].rows_read

    tables = {f"p.d.{name}": "id" for name in "stuvw"}
    estate = Estate(tmp_path).connection("a", tables, query_log_file_path="log.csv")
    log = "query_id,query_text,start_time\n" + copy("t", "2026-01-02") + "bad\n" + copy("old", "2025-01-01")
    assert rows_read(log + 'u,"INSERT') == 2

    log += copy("u", "2026-01-03") + copy("v", "2026-01-04")
    assert rows_read(log, days=("2026-01-03", "2026-01-03")) == 2
    assert {target for _, target in estate.edges()} == {"a/p.d.t", "a/p.d.u"}
    assert estate.problems() == {("a", "bad_row", "log.csv, line 3"), ("a", "out_of_range", "log.csv")}

    # The backfill left an old row of another day unread, so the whole file is needed.
    assert rows_read(log + copy("w", "2026-01-05")) == 5
    assert estate.query("SELECT target_table, runs FROM table_edges ORDER BY 1") == [
        (name, 1) for name in "tuvw"
    ]
