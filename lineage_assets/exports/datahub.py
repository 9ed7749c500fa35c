"""The file of DataHub's `datahub-lineage-file` source. A connection becomes a platform instance."""

import re
from collections.abc import Iterator
from functools import lru_cache
from urllib.parse import quote

from lineage_assets.exports.datasets import Dataset, datasets
from lineage_assets.exports.selection import Selection

_ENVIRONMENT = "PROD"
_TARGETS = """
    WITH fields AS (
        SELECT target, list((target_column, inputs, operation) ORDER BY target_column) AS fields
        FROM (SELECT target, target_column, list(DISTINCT (source, source_column)) AS inputs,
                     upper(array_to_string(list_sort(list(DISTINCT role)), ', ')) AS operation
              FROM chosen_columns WHERE resolved AND target_column IS NOT NULL GROUP BY ALL)
        GROUP BY target)
    SELECT target, sources, fields
    FROM (SELECT target, list(DISTINCT source) AS sources FROM chosen_tables WHERE resolved GROUP BY target)
    LEFT JOIN fields USING (target) JOIN ends ON id = target ORDER BY place"""
# What a URN reserves, and what DataHub's loader would fill in from the environment.
_RESERVED = re.compile(r"[,()␟]|\$(?=\{)|^\$")
_ESCAPED = re.compile('["\\\\\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]')


def text(selection: Selection) -> Iterator[str]:
    known = datasets(selection)
    yield "version: 1\nlineage:"
    ending = " []\n"
    for batch in selection.snapshot.batches(_TARGETS, size=500):
        ending = "\n"
        for target, sources, fields in batch:
            lines = ["", f"  - entity: {_entity(known[target])}", "    upstream:"]
            lines += sorted(f"      - entity: {_entity(known[source])}" for source in sources)
            lines += ["    fineGrainedLineages:"] if fields else []
            for column, inputs, operation in fields or ():
                upstreams = sorted(_field(known[source], read) for source, read in inputs)
                lines += _fine_grained(upstreams, _field(known[target], column), operation)
            yield "\n".join(lines)
    yield ending


def _fine_grained(upstreams: list[str], downstream: str, operation: str) -> list[str]:
    return [
        "      - upstreamType: FIELD_SET",
        "        upstreams:",
        *(f"          - {upstream}" for upstream in upstreams),
        "        downstreamType: FIELD",
        f"        downstreams: [{downstream}]",
        f"        transformOperation: {_quoted(operation)}",
    ]


def _entity(dataset: Dataset) -> str:
    name, platform, instance = map(_quoted, (_encoded(dataset.name), dataset.platform, dataset.connection))
    place = f"env: {_ENVIRONMENT}, platform: {platform}, platform_instance: {instance}"
    return f"{{name: {name}, type: dataset, {place}}}"


def _field(dataset: Dataset, column: str) -> str:
    name = f"{dataset.connection}.{_encoded(dataset.name)}"
    urn = f"urn:li:dataset:(urn:li:dataPlatform:{dataset.platform},{name},{_ENVIRONMENT})"
    return _quoted(f"urn:li:schemaField:({urn},{_encoded(column)})")


@lru_cache(maxsize=2**16)
def _encoded(name: str) -> str:
    return _RESERVED.sub(lambda found: quote(found[0]), name)


def _quoted(value: str) -> str:
    # Written here, because PyYAML takes minutes for millions of columns.
    return '"' + _ESCAPED.sub(lambda found: f"\\u{ord(found[0]):04x}", value) + '"'
