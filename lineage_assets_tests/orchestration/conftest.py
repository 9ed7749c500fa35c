import dagster as dg
import pytest

from lineage_assets_tests.orchestration import estates


@pytest.fixture(autouse=True)
def _no_outside_settings(monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    monkeypatch.delenv("LINEAGE_CONFIG", raising=False)


@pytest.fixture
def instance():
    with dg.DagsterInstance.ephemeral(settings={"telemetry": {"enabled": False}}) as ephemeral:
        yield ephemeral


@pytest.fixture
def shop(tmp_path):
    return estates.shop(tmp_path)
