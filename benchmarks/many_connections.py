"""What the product adds to Dagster's own cost when an estate has many small connections.

    python benchmarks/many_connections.py [--connections 200] [--workflow-size 20] [--ephemeral]

It times the loading of the definitions, then a first and a second day's run. Beside them stands an empty
run with the same assets, dependencies and checks. The targets are 2 s to load, and 1.5 times the empty run.
"""

import argparse
import csv
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from pathlib import Path

import dagster as dg
import yaml

START = date(2026, 1, 1)
TABLES = 20
ROWS_A_DAY = 50
LOAD_TARGET_SECONDS = 2
RATIO_TARGET = 1.5
QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def write_csv(path: Path, heads: str, rows: list[tuple[object, ...]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([heads.split(), *rows])


def write_connection(folder: Path, name: str, neighbour: str) -> dict[str, str]:
    heads = "table_catalog table_schema table_name column_name ordinal_position data_type"
    columns = [(name, "d", f"t{t}", f"c{c}", c + 1, "INT64") for t in range(TABLES) for c in range(8)]
    write_csv(folder / name / "columns.csv", heads, columns)
    for day in (START, START + timedelta(1)):
        rows = []
        for row in range(ROWS_A_DAY):
            table = row % 10
            sql = (
                f"INSERT INTO {name}.d.t{table + 10} (c0, c1) SELECT a.c0, SUM(b.c1) "
                f"FROM {name}.d.t{table} a JOIN {neighbour}.d.t{table + 1} b ON a.c2 = b.c2 "
                f"WHERE a.c3 > {row} GROUP BY a.c0"
            )
            rows.append((f"{day}-{row}", sql, f"{day} 03:{row:02}:00"))
        write_csv(folder / name / "logs" / f"{day}.csv", "query_id query_text start_time", rows)
    return {"connector": "bigquery", "catalog_path": name, "query_log_file_path": f"{name}/logs"}


def write_estate(folder: Path, connections: int, workflow_size: int) -> Path:
    names = [f"p{number:03}" for number in range(connections)]
    groups = [names[start : start + workflow_size] for start in range(0, connections, workflow_size)]
    document = {
        "start_date": START,
        "connections": {
            name: write_connection(folder, name, group[at - 1])
            for group in groups
            for at, name in enumerate(group)
        },
        "workflows": {
            f"w{n}": {"connector": "bigquery", "connections": group} for n, group in enumerate(groups)
        },
    }
    path = folder / "lineage.yaml"
    path.write_text(yaml.safe_dump(document))
    return path


def empty_twin(assets: dg.AssetsDefinition) -> dg.AssetsDefinition:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.BetaWarning)

        @dg.multi_asset(
            specs=list(assets.specs),
            check_specs=list(assets.check_specs),
            can_subset=True,
            backfill_policy=dg.BackfillPolicy.single_run(),
        )
        def empty():  # type: ignore[no-untyped-def]
            for spec in sorted(assets.specs, key=lambda spec: bool(spec.deps)):
                yield dg.MaterializeResult(asset_key=spec.key)
            for key in assets.check_keys:
                yield dg.AssetCheckResult(asset_key=key.asset_key, check_name=key.name, passed=True)

    return empty


@contextmanager
def fresh_instance(ephemeral: bool) -> Iterator[dg.DagsterInstance]:
    settings = {"telemetry": {"enabled": False}}
    with tempfile.TemporaryDirectory() as home:
        if ephemeral:
            instance = dg.DagsterInstance.ephemeral(settings=settings)
        else:
            instance = dg.DagsterInstance.local_temp(home, overrides=settings)
        with instance:
            yield instance


def timed_days(assets: dg.AssetsDefinition, ephemeral: bool) -> list[tuple[float, float]]:
    """The wall and CPU seconds of the first and the second day. Workers' CPU time is left out."""
    seconds = []
    with fresh_instance(ephemeral) as instance:
        for day in (START, START + timedelta(1)):
            wall, cpu = time.perf_counter(), time.process_time()
            dg.materialize([assets], partition_key=str(day), instance=instance, run_config=QUIET)
            seconds.append((time.perf_counter() - wall, time.process_time() - cpu))
    return seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--connections", type=int, default=200)
    parser.add_argument("--workflow-size", type=int, default=20)
    parser.add_argument("--ephemeral", action="store_true", help="an in-memory instance instead of SQLite")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = write_estate(Path(folder), options.connections, options.workflow_size)
        wall, cpu = time.perf_counter(), time.process_time()
        from lineage_assets import build_definitions  # its imports are part of loading; Dagster's are not

        definitions = build_definitions(path)
        dg.Definitions.validate_loadable(definitions)
        loading, cpu = time.perf_counter() - wall, time.process_time() - cpu
        (assets,) = definitions.assets
        print(f"{len(assets.keys)} assets and their checks load in {loading:.2f} s ({cpu:.2f} CPU)")
        days = zip(
            timed_days(assets, options.ephemeral),
            timed_days(empty_twin(assets), options.ephemeral),
            strict=True,
        )
        ratios = []
        for label, (real, empty) in zip(("first day", "second day"), days, strict=True):
            ratios.append(real[0] / empty[0])
            print(
                f"{label}: {real[0]:.1f} s ({real[1]:.1f} CPU), empty {empty[0]:.1f} s ({empty[1]:.1f} CPU), "
                f"ratio {ratios[-1]:.2f}"
            )
    return int(loading > LOAD_TARGET_SECONDS or max(ratios) > RATIO_TARGET)


if __name__ == "__main__":
    sys.exit(main())
