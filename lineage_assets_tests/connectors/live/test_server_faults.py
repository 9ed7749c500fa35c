"""Faults of a real server, met by the whole product."""

import json
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from lineage_assets.connectors.live import history, sessions
from lineage_assets.model.errors import SourceError
from lineage_assets.pipeline import runner
from lineage_assets_tests.connectors.contract.mysql import create_reader
from lineage_assets_tests.connectors.contract.redshift import create_cluster, record
from lineage_assets_tests.connectors.contract.relay import breaking_at, refusing
from lineage_assets_tests.connectors.contract.stage import LOAD, OBJECTS, SECRET, WRONG_SECRET
from lineage_assets_tests.support import Estate

pytestmark = pytest.mark.slow


@pytest.fixture
def estate(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "RETRY_WAITS", (0,))
    start = datetime.now(UTC).date() - timedelta(days=3)
    return Estate(tmp_path / "estate", start_date=str(start), defaults={"threads": 1})


@pytest.fixture(scope="module")
def mysql(mysql_server):
    mysql_server.create_database("faults", *OBJECTS, LOAD)
    return create_reader(mysql_server, "faults_reader", "faults") | {"ssl_mode": "disable"}


def has_load(estate):
    return any(target.endswith(".totals") for _, target in estate.edges())


def test_a_connection_lost_once_is_read_again_in_the_same_run(estate, mysql):
    with breaking_at(LOAD, mysql["port"], times=1) as relay:
        estate.connection("shop", **mysql | relay).run()
    assert has_load(estate)


def test_a_closed_port_fails_with_its_mend_and_loses_nothing(estate, mysql):
    with refusing() as closed, pytest.raises(SourceError, match="Check `host` and `port`"):
        estate.connection("shop", **mysql | closed).run()
    estate.connection("shop", **mysql).run()
    assert has_load(estate)


def test_rows_behind_a_break_in_mid_page_are_mined_by_the_next_run(postgres_server, estate, monkeypatch):
    monkeypatch.setattr(history, "BATCH_ROWS", 2)
    monkeypatch.setattr(sessions, "PAGE_ROWS", 1)
    options = create_cluster(postgres_server, "breaks", *OBJECTS)
    for number in range(7):
        record(postgres_server, "breaks", number, LOAD if number == 5 else "SELECT id FROM orders")
    aged = (
        "UPDATE sys_query_{} SET start_time = start_time - interval '2 days' + query_id * interval '1 hour'"
    )
    postgres_server.run("breaks", aged.format("history"), aged.format("text"))
    with breaking_at(LOAD, postgres_server.port, times=2) as relay:
        with pytest.raises(SourceError):
            estate.connection("cluster", **options | relay).run()
        _, report = estate.run()["cluster"]
    assert report.rows_mined == 3 and report.rows_read < 7
    assert has_load(estate)


def test_failed_connections_fail_alone_and_no_secret_is_written_anywhere(
    mysql_server, mysql, estate, tmp_path
):
    ungranted = create_reader(mysql_server, "faults_ungranted", "faults")
    mysql_server.run(None, "REVOKE SELECT ON mysql.general_log FROM faults_ungranted")
    estate.connection("good", **mysql | {"password": "${GOOD}"})
    estate.connection("wrong", **mysql | {"password": "${WRONG}"})
    estate.connection("ungranted", **ungranted | {"password": "${GOOD}"})
    (home := tmp_path / "dagster").mkdir()
    (home / "dagster.yaml").write_text("telemetry: {enabled: false}")
    done = subprocess.run(
        [sys.executable, "-m", "lineage_assets", "run", "-c", estate.config_path, "--json", "--debug"],
        env=os.environ | {"GOOD": SECRET, "WRONG": WRONG_SECRET, "DAGSTER_HOME": str(home)},
        capture_output=True,
        text=True,
    )
    outcomes = {name: entry["status"] for name, entry in json.loads(done.stdout)["connections"].items()}
    assert (done.returncode, outcomes) == (1, {"good": "ok", "wrong": "failed", "ungranted": "failed"})
    told = done.stdout + done.stderr
    assert "Check `username` and `password`" in told and "GRANT SELECT ON mysql.general_log" in told
    written = [told.encode(), *(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())]
    assert not any(secret.encode() in data for data in written for secret in (SECRET, WRONG_SECRET))
    assert has_load(estate)
