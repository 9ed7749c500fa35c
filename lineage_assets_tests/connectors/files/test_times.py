from datetime import UTC, date, datetime

import polars as pl
import pytest

from lineage_assets.model.errors import SourceError
from lineage_assets_tests.connectors.files.samples import as_bytes, as_csv, as_lines, clean, read

MOMENT = datetime(2026, 1, 15, 14, 30)
SPELLINGS = [
    "2026-01-15T14:30:00Z",
    "2026-01-15 14:30:00",
    "2026-01-15 14:30",
    "2026-01-15 14:30:00.000000 UTC",
    "2026-01-15T14:30:00.000000000+00:00",
    "2026-01-15 06:30:00.000 -0800",
    "2026-01-15 20:00:00+05:30",
    "2026-01-15 15:30:00+01",
    "2026-01-15 15:30:00,000 CET",
    "2026-01-15 09:30:00 America/New_York",
    "2026-01-15T15:30:00+01:00[Europe/Paris]",
    "2026-01-15 14:30:00.000 Z",
    "2026-01-15/14:30:00",
    "2026/1/15 14:30",
    "20260115143000",
    "20260115T143000Z",
    "15.01.2026 14:30",
    "15/01/2026 14:30:00",
    "1/15/2026 2:30 PM",
    "1/15/26, 2:30:00\u202fpm",
    "15-JAN-26 02.30.00.000000 PM",
    "Jan 15, 2026, 2:30:00 PM",
    "January 15th, 2026 at 2:30 p.m.",
    "Thu, 15 Jan 2026 14:30:00 GMT",
    "Thu Jan 15 14:30:00 2026",
    "Thu Jan 15 14:30:00 UTC 2026",
    "Jan 15 2026  2:30PM",
    "Thu Jan 15 2026 15:30:00 GMT+0100 (Central European Standard Time)",
    "2026年1月15日 14:30",
    "1768487400",
    "1768487400.0",
    "1768487400000",
    "1768487400000000",
    "1768487400000000000",
    "1.7684874E9",
    "46037.6041666667",
]


def log(*values):
    return as_csv([["query_text", "start_time"], *(["SELECT 1", value] for value in values)])


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_each_spelling_of_a_time_is_read_as_utc(tmp_path, spelling):
    assert clean(tmp_path, log(spelling), "start_time") == [MOMENT]


def test_spellings_may_be_mixed_in_one_file(tmp_path):
    mixed = [spelling for spelling in SPELLINGS if not spelling.startswith("15/")]
    assert clean(tmp_path, log(*mixed, "", "NULL"), "start_time") == [MOMENT] * len(mixed) + [None, None]


def test_a_day_alone_is_its_midnight_and_fractions_are_kept(tmp_path):
    found = clean(tmp_path, log("2026-01-15", "20260115", "15 Jan 2026 12:00:01.25 AM"), "start_time")
    assert found == [datetime(2026, 1, 15)] * 2 + [datetime(2026, 1, 15, 0, 0, 1, 250_000)]


@pytest.mark.parametrize(
    ("value", "expected"),
    [(MOMENT.replace(tzinfo=UTC), MOMENT), (date(2026, 1, 15), datetime(2026, 1, 15)), (1768487400, MOMENT)],
)
def test_typed_times_are_read(tmp_path, value, expected):
    frame = pl.DataFrame({"query_text": ["SELECT 1"], "start_time": [value]})
    assert clean(tmp_path, as_bytes(pl.DataFrame.write_parquet, frame), "start_time") == [expected]


def test_json_rows_may_disagree_on_the_type_of_the_time(tmp_path):
    records = [{"query_text": "SELECT 1", "start_time": value} for value in (1768487400, str(MOMENT))]
    assert clean(tmp_path, as_lines(records), "start_time") == [MOMENT] * 2


@pytest.mark.parametrize(
    "value", ["12", "2026-01-15 25:00", "2026-13-01", "2026-01-15 10:00 soon", "1e99", "nan1"]
)
def test_what_is_no_time_is_a_bad_row(tmp_path, value):
    rows, problems = read(tmp_path, log(MOMENT, value))
    assert (rows.height, [problem.reference for problem in problems]) == (1, ["log.csv, line 3"])


@pytest.mark.parametrize(("settling", "month"), [("13/02/2026", 2), ("02/13/2026", 1)])
def test_another_date_in_the_file_settles_day_and_month(tmp_path, settling, month):
    assert clean(tmp_path, log("01/02/2026", settling), "start_time")[0].month == month


@pytest.mark.parametrize("others", [(), ("13/02/2026", "02/13/2026")])
def test_a_date_that_could_be_two_is_refused(tmp_path, others):
    with pytest.raises(SourceError, match=r"line 2: the date 01/02/2026 is ambiguous.*log_date_order"):
        read(tmp_path, log("01/02/2026 10:00", *others))


@pytest.mark.parametrize(("order", "month"), [("dmy", 2), ("MDY", 1)])
def test_an_option_settles_day_and_month(tmp_path, order, month):
    assert clean(tmp_path, log("01/02/2026"), "start_time", log_date_order=order)[0].month == month


@pytest.mark.parametrize(
    "value", ["2026-01-15 08:30:00", "2026-01-15 08:30 CST", "2026-01-15T14:30:00Z", "1768487400"]
)
def test_the_log_time_zone_serves_only_times_that_do_not_tell_theirs(tmp_path, value):
    assert clean(tmp_path, log(value), "start_time", log_timezone="America/Chicago") == [MOMENT]


def test_no_row_is_lost_to_a_change_of_the_clocks(tmp_path):
    found = clean(
        tmp_path, log("2026-03-29 02:30:00", "2026-10-25 02:30:00"), "start_time", log_timezone="Europe/Paris"
    )
    assert found == [datetime(2026, 3, 29, 1, 30), datetime(2026, 10, 25, 0, 30)]


def test_a_zone_with_several_meanings_is_refused(tmp_path):
    with pytest.raises(SourceError, match=r"line 2: the time zone IST.*log_timezone"):
        read(tmp_path, log("2026-01-15 20:00:00 IST"))
