"""Dagster's real webserver and daemon on loopback, and the clicks that drive them."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import psutil
import pytest

from lineage_assets_tests.servers import HOST, free_port

PATIENCE_SECONDS = 600  # for a loaded machine; a passing test never waits this long
WORKSPACE = Path(__file__).resolve().parents[2] / "workspace.yaml"


class Webserver:
    def __init__(self, port, process, log):
        self.url, self._process, self._log = f"http://{HOST}:{port}", process, log

    def ask(self, query):
        body = json.dumps({"query": query}).encode()
        request = Request(f"{self.url}/graphql", body, {"Content-Type": "application/json"})
        with build_opener(ProxyHandler({})).open(request, timeout=PATIENCE_SECONDS) as response:
            return json.load(response)["data"]

    def wait_for(self, what, look):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline and self._process.poll() is None:
            with suppress(OSError):  # not listening yet
                if found := look():
                    return found
            time.sleep(0.5)
        pytest.fail(f"gave up waiting for {what}:\n{self._log.read_text()[-6000:]}")

    def runs(self):
        """Oldest first."""
        found = self.ask("{runsOrError {... on Runs {results {id status jobName tags {key value}}}}}")
        runs = reversed(found["runsOrError"]["results"])
        return [run | {"tags": {tag["key"]: tag["value"] for tag in run["tags"]}} for run in runs]

    def finished_run(self, number):
        def look():
            return [
                run for run in self.runs()[number - 1 : number] if run["status"] in ("SUCCESS", "FAILURE")
            ]

        return self.wait_for(f"run {number}", look)[0]

    def start_sensor(self, name):
        place = 'repositoryLocationName: "lineage-assets", repositoryName: "__repository__"'
        selector = f'{{{place}, sensorName: "{name}"}}'
        started = self.ask(f"mutation {{startSensor(sensorSelector: {selector}) {{__typename}}}}")
        assert started["startSensor"]["__typename"] == "Sensor"

    def partitions(self, asset):
        """How many are materialized, and how many failed."""
        key = json.dumps(asset.split("/"))
        fields = "... on AssetNode {partitionStats {numMaterialized numFailed}}"
        stats = self.ask(f"{{assetNodeOrError(assetKey: {{path: {key}}}) {{{fields}}}}}")
        return tuple(stats["assetNodeOrError"]["partitionStats"].values())


@contextmanager
def dagster_dev(config, home):
    port, log = free_port(), home / "dev.log"
    command = [sys.executable, "-m", "dagster", "dev", "-w", WORKSPACE, "-h", HOST, "-p", str(port)]
    environment = os.environ | {"DAGSTER_HOME": str(home), "LINEAGE_CONFIG": str(config)}
    for limit in ("GRPC", "REPOSITORY_GRPC", "SENSOR_GRPC"):
        environment[f"DAGSTER_{limit}_TIMEOUT_SECONDS"] = str(PATIENCE_SECONDS)
    with log.open("w") as output:
        process = subprocess.Popen(command, cwd=home, env=environment, stdout=output, stderr=output)
    try:
        server = Webserver(port, process, log)
        server.wait_for("the webserver", lambda: server.ask("{version}"))
        yield server
    finally:
        _stop(process)


def _stop(process):
    if process.poll() is not None:
        return
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]
    process.send_signal(signal.SIGTERM)
    for survivor in psutil.wait_procs(family, timeout=5)[1]:
        with suppress(psutil.NoSuchProcess):
            survivor.kill()
    process.wait()
