"""Snowflake: the emulator through the official driver, with a history table that the test fills."""

from contextlib import nullcontext
from datetime import timedelta

from lineage_assets.connectors.protocol import Window
from lineage_assets.model import clock
from lineage_assets_tests.connectors.clouds.service import CUT, unreachable
from lineage_assets_tests.connectors.clouds.snowflake_api import SnowflakeApi, refusal, sql_of
from lineage_assets_tests.connectors.contract.stage import FAILED, LOAD, READ, WRONG_SECRET, Stage
from lineage_assets_tests.emulators import keep_clients_local


def stage(request, folder, patch):
    keep_clients_local(patch, folder)
    now = clock.now().replace(microsecond=0)
    with SnowflakeApi(request.getfixturevalue("snowflake_emulator"), "CONTRACT") as api:
        api.create(
            "CREATE TABLE orders (id INT, amount NUMBER(10, 2))",
            "CREATE TABLE totals (id INT, total NUMBER(10, 2))",
            "CREATE VIEW big_orders AS SELECT id, amount FROM orders WHERE amount > 100",
        )
        api.log("1", LOAD, now - timedelta(minutes=30))
        api.log("2", READ, now - timedelta(minutes=20), kind="SELECT")
        api.log("3", FAILED, now - timedelta(minutes=10), status="FAIL")

        def on_history(reply, **options):
            return lambda: api.fault(
                lambda asked: reply if "query_history" in sql_of(asked) else None, **options
            )

        yield Stage(
            options=api.options,
            database="CONTRACT",
            schema="SALES",
            window=Window(now - timedelta(hours=1), now),
            text_column="query_text",
            driver="snowflake.connector",
            wrong_login=lambda: nullcontext({"password": WRONG_SECRET}),
            unreachable=lambda: unreachable("endpoint"),
            no_history_grant=on_history(refusal("002003", "Object does not exist or not authorized.")),
            history_grant="GOVERNANCE_VIEWER",
            lost_connection=on_history(CUT, request_timeout=3),
        )
