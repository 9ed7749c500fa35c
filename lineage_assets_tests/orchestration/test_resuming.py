"""Resume points never pass unread rows, and the order of runs never shows in the graph."""

import random
import shutil

import pytest

from lineage_assets.orchestration.launch import run
from lineage_assets.pipeline.reports import MineReport
from lineage_assets_tests.orchestration.estates import Files, copy, day

pytestmark = pytest.mark.slow

TABLES = [f"t{n}" for n in range(8)]


@pytest.fixture
def files(tmp_path):
    files = Files(tmp_path)
    files.connection("web", TABLES)
    return files


def into(number):
    return copy("web.d.t0", f"web.d.t{number}")


def targets(files):
    return sorted(int(target[-1]) for _, target in files.edges())


def mined(files, **options):
    result = run(files.config, **options)
    assert result.exit_code == 0
    return sum(o.report.rows_mined for o in result.outcomes if isinstance(o.report, MineReport))


def test_a_backfill_of_a_later_day_skips_nothing(files):
    files.log("web", "log", (-8, into(1)), (-4, into(2)), (-1, into(3)))
    assert mined(files, first=day(-1)) == 1 and targets(files) == [3]
    assert mined(files, last=day(-8)) == 1 and targets(files) == [1, 3]
    assert [mined(files), mined(files)] == [1, 0] and targets(files) == [1, 2, 3]


def test_result_limit_takes_the_rest_on_later_runs(files):
    files.connection("web", TABLES, result_limit=2)
    files.log("web", "one", (-1, into(1)), (-8, into(2)), (-1, into(3)))
    files.log("web", "two", (-5, into(4)), (-5, into(5)))
    assert [mined(files) for _ in range(4)] == [2, 2, 1, 0]
    assert targets(files) == [1, 2, 3, 4, 5]


def test_files_that_grow_come_late_or_are_replaced_add_their_rows_and_lose_none(files):
    files.log("web", "log", (-1, into(1)))
    assert mined(files) == 1
    files.log("web", "log", (-1, into(1)), (-6, into(2)))
    files.log("web", "late", (-9, into(3)))
    assert mined(files) == 2
    files.log("web", "other", (-3, into(4)))
    logs = files.folder / "web" / "logs"
    (logs / "other.csv").replace(logs / "log.csv")
    assert mined(files) == 1 and targets(files) == [1, 2, 3, 4]


def test_a_failed_run_passes_no_row(files):
    files.log("web", "a", (-3, into(1)))
    files.log("web", "c", (-1, into(3)))
    (files.folder / "web" / "logs" / "b.csv").write_text("no,such,columns\n1,2,3\n")
    assert run(files.config).exit_code == 1
    files.log("web", "b", (-2, into(2)))
    mined(files)
    assert targets(files) == [1, 2, 3]


def test_query_log_duration_bounds_the_first_run_but_no_backfill(files):
    files.connection("web", TABLES, query_log_duration=3)
    files.log("web", "log", (-8, into(1)), (-2, into(2)))
    assert [mined(files), mined(files)] == [1, 0] and targets(files) == [2]
    assert mined(files, first=day(-8), last=day(-8)) == 1 and targets(files) == [1, 2]


def test_without_incremental_processing_all_is_read_again_and_nothing_doubles(files):
    files.connection("web", TABLES, incremental_lineage_processing=False)
    files.log("web", "log", (-8, into(1)), (-2, into(2)))
    mined(files)
    crawl, mining, _ = (outcome.report for outcome in run(files.config).outcomes)
    assert (mining.rows_read, mining.rows_mined) == (2, 0)
    assert crawl.statements_parsed + mining.statements_parsed == 2
    assert files.query("SELECT runs FROM processes") == [(1,), (1,)]


NAMES = ("north", "south", "east", "west")


def random_estate(folder, chance):
    """`east` and `west` own the same names. Rebuilds retire edges, and repeats count as runs."""
    files = Files(folder)
    for name in NAMES:
        files.connection(name)
    files.catalog("west", "abc", database="east")
    tables = [f"{database}.d.{table}" for database in NAMES[:3] for table in "abcx"]
    for name in NAMES:
        statements = []
        for _ in range(6):
            source, target = chance.sample(tables, 2)
            rebuild = (
                f"CREATE OR REPLACE TABLE {chance.choice(tables[:2])} AS SELECT id, amount FROM {source}"
            )
            statements.append(chance.choice([rebuild, copy(source, target)]))
        files.log(name, "log", *((-chance.randrange(10), chance.choice(statements)) for _ in range(16)))
    return files


def regroup(files, chance):
    files.save(workflows={})
    for name in chance.sample(["one", "two"], chance.randint(1, 2)):
        files.workflow(name, *chance.sample(NAMES, chance.randint(2, 4)))


def whole_graph(files):
    views = ("table_edges", "column_edges", "unresolved_edges", "processes", "problems")
    return {view: files.query(f"FROM published.main.{view} ORDER BY ALL") for view in views}


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_backfills_repeats_and_regroupings_ends_as_one_clean_run(tmp_path, seed):
    chance = random.Random(seed)
    files = random_estate(tmp_path / "many", chance)
    regroup(files, chance)
    cuts = sorted(chance.sample(range(-8, 1), 3))
    backfills = list(zip([-9, *cuts], [*(cut - 1 for cut in cuts), 0], strict=True))
    backfills.append(chance.choice(backfills))
    chance.shuffle(backfills)
    for first, last in backfills:
        if chance.random() < 0.5:
            regroup(files, chance)
            mined(files, workflow=chance.choice(list(files.document["workflows"])), first=day(first))
        mined(files, first=day(first), last=day(last))
    clean = Files(tmp_path / "once")
    shutil.copytree(files.folder, clean.folder, ignore=shutil.ignore_patterns("lineage.duckdb*"))
    mined(clean)
    assert clean.edges() and whole_graph(files) == whole_graph(clean)
