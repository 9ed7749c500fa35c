"""A day in the life of the demo estate, with Dagster's real webserver and daemon, in Chromium."""

import shutil
from importlib.resources import files

import pytest
import yaml
from playwright.sync_api import expect

from lineage_assets.config.locate import demo_file
from lineage_assets_tests.browser import browser, page  # noqa: F401
from lineage_assets_tests.orchestration.estates import Files
from lineage_assets_tests.orchestration.webserver import PATIENCE_SECONDS, dagster_dev
from lineage_assets_tests.support import write_csv

WIN_BACK = ("analytics/dim_customers", "marketing/win_back")
NEW_EDGE = ("finance/settlements", "marketing/win_back")
NEW_SQL = "INSERT audiences.win_back (customer_id) SELECT order_id FROM `larkspur-finance.ledger.settlements`"


@pytest.fixture
def demo(tmp_path):
    """With twenty partitions whatever today is, and nothing that starts by itself."""
    estate = Files(tmp_path / "demo")
    shutil.copytree(demo_file().parent, estate.folder)
    estate.document = yaml.safe_load(estate.path.read_text())
    del estate.document["workflows"]["warehouse"]["schedule"]
    estate.document["connections"]["marketing"]["query_log_file_path"] = "marketing/queries*.csv"
    estate.save(end_date="2026-12-20", sensors={"enabled": False, "interval_seconds": 1, "settle_seconds": 1})
    return estate


@pytest.fixture
def server(demo):
    shutil.copy(files("lineage_assets.cli") / "starter" / "dagster.yaml", demo.folder)
    with dagster_dev(demo.path, demo.folder) as started:
        yield started


def materialize_all(tab, server, partitions, count):
    tab.goto(f"{server.url}/asset-groups")
    tab.get_by_role("button", name="Materialize all").click()
    dialog = tab.get_by_role("dialog")
    dialog.get_by_role("button", name="Latest").wait_for()
    dialog.get_by_role("textbox").first.fill(partitions)
    dialog.get_by_role("textbox").first.press("Enter")
    dialog.get_by_text(count).first.wait_for()
    dialog.get_by_role("button", name="Launch").click()
    dialog.wait_for(state="hidden")


@pytest.mark.slow
def test_the_demo_is_backfilled_materialized_watched_and_survives_a_broken_connection(page, demo, server):  # noqa: F811
    page.set_default_timeout(PATIENCE_SECONDS * 1000)

    materialize_all(page, server, "[2026-12-02...2026-12-04]", "3 partitions")
    assert server.finished_run(1)["status"] == "SUCCESS"
    assert server.partitions("lineage/warehouse") == (3, 0)
    assert WIN_BACK not in demo.edges()

    materialize_all(page, server, "2026-12-20", "1 partition")
    assert server.finished_run(2)["status"] == "SUCCESS"
    assert WIN_BACK in demo.edges() and NEW_EDGE not in demo.edges()

    server.start_sensor("lineage_files")
    dropped = demo.folder / "marketing" / "queries-late.csv"
    heads = ["query_text", "database_name", "start_time"]
    write_csv(dropped, heads, [(NEW_SQL, "larkspur-marketing", "2026-12-20 10:00:00")])
    assert server.finished_run(3)["tags"]["dagster/sensor_name"] == "lineage_files"
    assert NEW_EDGE in demo.edges()

    dropped.write_text("not,a,log\n1,2,3\n")
    broken = server.finished_run(4)
    assert broken["status"] == "FAILURE" and len(server.runs()) == 4
    assert server.partitions("queries/marketing") == (3, 1)
    assert server.partitions("lineage/warehouse") == (4, 0)
    assert NEW_EDGE in demo.edges()
    page.goto(f"{server.url}/runs/{broken['id']}")
    for text in ("queries/marketing failed: ", "Materialized value lineage warehouse"):
        expect(page.get_by_text(text).first).to_be_attached(timeout=PATIENCE_SECONDS * 1000)
