"""The cloud warehouses' emulators on free loopback ports, one of each for a test session."""

import os
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

from lineage_assets_tests.servers import HOST, free_port
from lineage_assets_tests.support import need

_SERVERS = Path(__file__).resolve().parents[1] / ".servers"
_START_SECONDS = 180
_AMBIENT = ("AWS_", "GOOGLE_", "GCLOUD_", "BIGQUERY_", "DATABRICKS_", "ARM_", "SNOWFLAKE_")


def keep_clients_local(patch, folder):
    """No cloud client finds the machine's credentials, or asks a metadata address for any."""
    for name in [name for name in os.environ if name.startswith(_AMBIENT)]:
        patch.delenv(name)
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "DATABRICKS_CONFIG_FILE"):
        patch.setenv(name, str(folder / "no-such-file"))
    for name in ("CLOUDSDK_CONFIG", "SNOWFLAKE_HOME"):
        patch.setenv(name, str(folder))
    for name in ("AWS_EC2_METADATA_DISABLED", "NO_GCE_CHECK", "SNOWFLAKE_DISABLE_PLATFORM_DETECTION"):
        patch.setenv(name, "true")
    patch.setenv("no_proxy", HOST)


def need_driver(module, extra):
    try:
        return import_module(module)
    except ImportError:
        return need(None, f'{module}: pip install ".[{extra}]"')


@pytest.fixture
def local_clients(monkeypatch, tmp_path):
    keep_clients_local(monkeypatch, tmp_path)


class BigQueryEmulator:
    def __init__(self, url):
        self.url = url
        self._driver = need_driver("google.cloud.bigquery", "bigquery")

    def client(self, project):
        credentials = import_module("google.auth.credentials").AnonymousCredentials()
        return self._driver.Client(project, credentials, client_options={"api_endpoint": self.url})

    def run(self, project, *statements, **job):
        client = self.client(project)
        for statement in statements:
            client.query(statement, self._driver.QueryJobConfig(**job), job_retry=None).result()


class SnowflakeEmulator:
    def __init__(self, url):
        self.url = url
        self._driver = need_driver("snowflake.connector", "snowflake")

    def run(self, *statements, parameters=None):
        with self._driver.connect(
            account="acme",
            user="admin",
            password="dummy",
            protocol="http",
            host=HOST,
            port=int(self.url.rpartition(":")[2]),
            platform_detection_timeout_seconds=0,
            log_imported_packages_in_telemetry=False,
            session_parameters={"CLIENT_TELEMETRY_ENABLED": False},
            network_timeout=60,
        ) as connection:
            for statement in statements:
                connection.cursor().execute(statement, parameters)


@pytest.fixture(scope="session")
def bigquery_emulator(tmp_path_factory):
    home, port = _installed("bigquery"), free_port()
    emulator = BigQueryEmulator(f"http://{HOST}:{port}")
    folder = tmp_path_factory.mktemp("bigquery")
    command = [home / "bin/local-bigquery", "--host", HOST, "--port", port, "--grpc-port", free_port()]
    with _listening([*command, "--data-dir", folder / "data"], port, folder, HOME=str(home)):
        yield emulator


@pytest.fixture(scope="session")
def snowflake_emulator(tmp_path_factory):
    home, port = _installed("snowflake"), free_port()
    emulator = SnowflakeEmulator(f"http://{HOST}:{port}")
    command = [home / "bin/fakesnow", "-s", "--host", HOST, "-p", port]
    with _listening(command, port, tmp_path_factory.mktemp("snowflake")):
        yield emulator


@pytest.fixture(scope="session")
def moto_url(tmp_path_factory):
    need(find_spec("moto") and find_spec("flask"), 'moto: pip install ".[dev]"')
    port = free_port()
    command = [sys.executable, "-m", "moto.server", "-H", HOST, "-p", port]
    with _listening(command, port, tmp_path_factory.mktemp("moto"), AWS_EC2_METADATA_DISABLED="true"):
        yield f"http://{HOST}:{port}"


def _installed(name):
    need((_SERVERS / name / "installed").exists(), f"the {name} emulator: run .ci/install-emulators")
    return _SERVERS / name


@contextmanager
def _listening(command, port, folder, **variables):
    log = folder / "output.log"
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, command)), stdout=output, stderr=output, cwd=folder, env=os.environ | variables
        )
    try:
        deadline = time.monotonic() + _START_SECONDS
        while not _accepts(port):
            if process.poll() is not None or time.monotonic() > deadline:
                pytest.fail(f"{command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.1)
        yield
    finally:
        process.kill()
        process.wait()


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0
