import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

from lineage_assets_tests.support import need

PYTHON = os.environ.get("DATAHUB_PYTHON") or Path(__file__).parents[2] / ".servers/datahub/bin/python"
LOAD = """
import json, sys
from datahub.ingestion.api.common import PipelineContext
from datahub.ingestion.source.metadata.lineage import LineageFileSource
found = {}
for file in sys.argv[1:]:
    source = LineageFileSource.create({"file": file, "preserve_upstream": False}, PipelineContext("test"))
    for unit in source.get_workunits_internal():
        assert unit.metadata.validate()
        found[unit.metadata.entityUrn] = unit.metadata.aspect.to_obj()
print(json.dumps(found))
"""


def urn(platform, name):
    return f"urn:li:dataset:(urn:li:dataPlatform:{platform},{name},PROD)"


def test_a_connection_is_a_platform_instance(tangle):
    [entry] = yaml.safe_load(tangle.text("export", "mid", "--direction", "upstream", "--format", "datahub"))[
        "lineage"
    ]
    place = {"type": "dataset", "env": "PROD", "platform": "bigquery", "platform_instance": "main"}
    assert entry["entity"] == {"name": "p.d.mid", **place}
    assert entry["upstream"] == [{"entity": {"name": "p.d.raw", **place}}]
    raw = urn("bigquery", "main.p.d.raw")
    assert entry["fineGrainedLineages"][1]["upstreams"] == [
        f"urn:li:schemaField:({raw},{c})" for c in ("secret", "x")
    ]
    assert yaml.safe_load(tangle.text("export", "lonely", "--format", "datahub")) == {
        "version": 1,
        "lineage": [],
    }


@pytest.mark.slow
def test_datahubs_own_loader_accepts_the_file(demo, tangle, tmp_path):
    python = need(shutil.which(PYTHON), "DataHub's client: run .ci/install-datahub")
    files = [tmp_path / "demo.yml", tmp_path / "tangle.yml"]
    for published, file in zip((demo, tangle), files, strict=True):
        published.text("export", "--format", "datahub", "-o", file)
    environment = {"DATAHUB_TELEMETRY_ENABLED": "false", "HOME": str(tmp_path)}
    result = subprocess.run([python, "-c", LOAD, *files], env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    loaded = json.loads(result.stdout)
    edges = sum(len(published.export()["tables"]) for published in (demo, tangle))
    assert sum(len(aspect["upstreams"]) for aspect in loaded.values()) == edges
    assert urn("postgres", "odd.db.s.%24{HOME}%281%2C2%29") in loaded
    for dataset, aspect in loaded.items():
        fields = [field for one in aspect["fineGrainedLineages"] for field in one["downstreams"]]
        assert all(field.startswith(f"urn:li:schemaField:({dataset},") for field in fields)
