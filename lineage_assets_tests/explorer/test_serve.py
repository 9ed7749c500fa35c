"""The `serve` command."""

import re
import subprocess
import sys

import httpx
import pytest
from click.testing import CliRunner

from lineage_assets.cli.app import app
from lineage_assets.explorer.server import listen


def test_another_address_without_a_token_is_bad_usage(tmp_path):
    arguments = ["serve", "--store", str(tmp_path / "s.duckdb"), "--host", "0.0.0.0"]
    result = CliRunner().invoke(app, arguments, env={"LINEAGE_EXPLORER_TOKEN": None})
    assert result.exit_code == 2
    assert "LINEAGE_EXPLORER_TOKEN" in result.stderr


def test_a_busy_port_is_named(tmp_path):
    with listen("127.0.0.1", 0) as taken:
        port = str(taken.getsockname()[1])
        result = CliRunner().invoke(app, ["serve", "--store", str(tmp_path / "s.duckdb"), "--port", port])
    assert result.exit_code == 2
    assert f"port {port}" in result.stderr


@pytest.mark.slow
def test_it_prints_its_address_and_serves_there(shop):
    command = [sys.executable, "-m", "lineage_assets", "serve", "-c", shop.config_path, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            assert httpx.get(f"{address}/api/overview", timeout=60, trust_env=False).json()["table_edges"] > 0
        finally:
            server.terminate()
