"""Times whole `lineage-assets run` processes on synthetic estates, and checks each graph against its truth.

    python benchmarks/pipeline.py FOLDER [SCENARIO ...] [--datahub PYTHON]

Estates are written into FOLDER once (9 GB with `tenfold`). `.ci/install-datahub` makes a Python with DataHub.
"""

import argparse
import csv
import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from pathlib import Path

import yaml
from measure import Measured, measure
from synthetic_estate import START, differences, make, write_csv

COMMAND = Path(sys.executable).with_name("lineage-assets")
LOG_HEADER = "query_id query_text database_name start_time session_id"


def run(estate: Path, label: str, cold: bool = False) -> Measured:
    if cold:
        (estate / "lineage.duckdb").unlink(missing_ok=True)
        shutil.rmtree(estate / "lineage.duckdb.work", ignore_errors=True)
    result = measure(COMMAND, "run", "-c", estate / "lineage.yaml", "--json")
    work = json.loads(result.output)["connections"].values()
    rows, parsed = (sum(entry[key] for entry in work) for key in ("rows_mined", "statements_parsed"))
    print(f"{label}: {result}; {rows:,} rows mined, {parsed:,} statements parsed", flush=True)
    return result


def check(estate: Path) -> None:
    export = measure(COMMAND, "export", "-c", estate / "lineage.yaml", "--format", "json")
    if wrong := differences(estate, json.loads(export.output)):
        sys.exit(f"{estate}: {wrong} edges differ from the truth")
    print("  the graph equals the truth", flush=True)


def synthetic(folder: Path, rows: int, days: int, connections: int = 8) -> Path:
    if not (folder / "truth.json").exists():
        make(folder, connections, 2000, rows, days)
    return folder


def reference(folder: Path, datahub: Path | None) -> None:
    estate = synthetic(folder, 1_000_000, 30)
    ours = sorted(run(estate, "a million rows, cold", cold=True) for _ in range(3))[1]
    check(estate)
    run(estate, "nothing new")
    if datahub:
        theirs = measure(datahub, Path(__file__).with_name("datahub_baseline.py"), estate)
        print(f"DataHub: {theirs}; {theirs.output.splitlines()[-1]}")
        print(f"  {theirs.wall / ours.wall:.1f} times the median of our three runs")


def tenfold(folder: Path, _: Path | None) -> None:
    estate = synthetic(folder, 10_000_000, 30)
    run(estate, "ten million rows, cold", cold=True)
    check(estate)


def one_more(folder: Path, _: Path | None) -> None:
    """A year of seven connections in daily files; then its last day; then the eighth connection."""
    estate = synthetic(folder, 1_000_000, 358)
    config = yaml.safe_load((estate / "lineage.yaml").read_text())
    last_day = f"{START + timedelta(357):%Y-%m-%d}"
    for name, options in config["connections"].items():
        options["query_log_file_path"] = f"{name}/days"
        split_by_day(estate / name)
        (estate / name / "days" / f"{last_day}.csv").rename(estate / name / "tomorrow")

    def configure(names: list[str]) -> None:
        chosen = {"connections": {name: config["connections"][name] for name in names}}
        workflows = {"workflows": {"estate": {"connector": "bigquery", "connections": names}}}
        (estate / "lineage.yaml").write_text(yaml.safe_dump(config | chosen | workflows))

    names = list(config["connections"])
    try:
        configure(names[:-1])
        run(estate, "a year of seven connections, cold", cold=True)
    finally:
        for name in names:
            (estate / name / "tomorrow").rename(estate / name / "days" / f"{last_day}.csv")
    try:
        run(estate, "one more day")
    finally:
        configure(names)
    run(estate, "one more connection")
    check(estate)


def split_by_day(connection: Path) -> None:
    if (connection / "days").exists():
        return
    days: dict[str, list[list[str]]] = {}
    with (connection / "queries.csv").open(newline="") as file:
        header, *rows = csv.reader(file)
    for row in rows:
        days.setdefault(row[header.index("start_time")][:10], []).append(row)
    for day, its_rows in days.items():
        write_csv(connection / "days" / f"{day}.csv", " ".join(header), its_rows)


def plain_estate(folder: Path, tables: dict[str, list[str]], log: Iterable[tuple[str, str]]) -> None:
    """One connection, the dataset `p.d`, and a log of (SQL, session)."""
    header = "table_catalog table_schema table_name column_name ordinal_position data_type"
    columns = (["p", "d", t, c, n, "INT64"] for t, names in tables.items() for n, c in enumerate(names, 1))
    write_csv(folder / "catalog/columns.csv", header, columns)
    rows = ([n, sql, "p", START + timedelta(seconds=n), session] for n, (sql, session) in enumerate(log))
    write_csv(folder / "queries.csv", LOG_HEADER, rows)
    options = {"connector": "bigquery", "catalog_path": "catalog", "query_log_file_path": "queries.csv"}
    config = {"start_date": START.date(), "connections": {"p": options | {"default_schema": "d"}}}
    (folder / "lineage.yaml").write_text(yaml.safe_dump(config))


def distinct(folder: Path, _: Path | None) -> None:
    def statements(count: int) -> Iterator[tuple[str, str]]:
        for n in range(count):
            joined = f"t{n % 997} a{n} JOIN t{n % 991} b USING (c0)"
            select = f"SELECT a{n}.c0, a{n}.c1 + b.c2, COALESCE(b.c3, 0) FROM {joined}"
            yield f"INSERT INTO t{n % 1000} (c0, c1, c2) {select} WHERE b.c4 > {n}", ""

    for count in (25_000, 100_000):
        plain_estate(folder, {f"t{n}": [f"c{c}" for c in range(8)] for n in range(1000)}, statements(count))
        run(folder, f"{count:,} distinct statements", cold=True)


def wide(folder: Path, _: Path | None) -> None:
    tables = {f"t{n}": [f"c{c}" for c in range(20)] for n in range(100_001)}
    log = ((f"INSERT INTO t{n} SELECT * FROM t{(n - 1) // 2}", "") for n in range(1, len(tables)))
    plain_estate(folder, tables, log)
    run(
        folder,
        "100,000 tables and 2 million column edges, cold: crawl, mine, parse, resolve, publish",
        cold=True,
    )
    with (folder / "catalog/columns.csv").open("a") as file:
        file.write("p,d,t500,extra,21,INT64\n")
    run(folder, "after a change to one table")


def sessions(folder: Path, _: Path | None) -> None:
    """One long session that passes data down a chain of temp tables, and then repeats a load."""
    for length in (150, 1500):
        chain = [f"CREATE TEMP TABLE w{n + 1} AS SELECT * FROM w{n}" for n in range(length)]
        loop = (
            ["CREATE OR REPLACE TEMP TABLE x AS SELECT * FROM w0", "INSERT INTO t SELECT * FROM x"]
            * 100
            * length
        )
        log = ((sql, "one") for sql in (*chain, f"INSERT INTO t SELECT * FROM w{length}", *loop))
        plain_estate(folder, {"w0": ["id"], "t": ["id"]}, log)
        run(folder, f"a session with a chain of {length:,} temp tables", cold=True)


def owners(folder: Path, _: Path | None) -> None:
    """Ten names that every connection but the origin holds, each with other columns, joined in each statement."""
    joined = " CROSS JOIN ".join(f"s{n}" for n in range(10))
    for count in (5, 50):
        log = [(f"INSERT INTO t{n} SELECT s{n % 10}.id FROM {joined}", "") for n in range(100)]
        plain_estate(folder, {f"t{n}": ["id"] for n in range(100)}, log)
        config = yaml.safe_load((folder / "lineage.yaml").read_text())
        for owner in (f"c{n}" for n in range(count)):
            plain_estate(folder / owner, {f"s{n}": ["id", owner] for n in range(10)}, [])
            config["connections"][owner] = {"connector": "bigquery", "catalog_path": f"{owner}/catalog"}
        config["workflows"] = {"all": {"connector": "bigquery", "connections": list(config["connections"])}}
        (folder / "lineage.yaml").write_text(yaml.safe_dump(config))
        run(folder, f"names held by {count} connections", cold=True)


def start_up(folder: Path, _: Path | None) -> None:
    make(folder, 4, 200, 10_000, 7)
    run(folder, "a small estate, cold", cold=True)
    store = ["--store", str(folder / "lineage.duckdb")]
    for arguments in (["--help"], ["upstream", "model_150", *store], ["problems", *store]):
        print(f"{arguments[0]}: {sorted(measure(COMMAND, *arguments).wall for _ in range(5))[2]:.2f} s")


SCENARIOS: dict[str, Callable[[Path, Path | None], None]] = {
    scenario.__name__: scenario
    for scenario in (reference, tenfold, one_more, distinct, wide, sessions, owners, start_up)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "scenarios", nargs="*", metavar="SCENARIO", help=f"{', '.join(SCENARIOS)}; all by default"
    )
    parser.add_argument(
        "--datahub", type=Path, metavar="PYTHON", help="run DataHub on the reference estate too"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.scenarios) - SCENARIOS.keys():
        parser.error(f"unknown scenario: {', '.join(sorted(unknown))}")
    for name in arguments.scenarios or SCENARIOS:
        SCENARIOS[name](arguments.folder / name, arguments.datahub)


if __name__ == "__main__":
    main()
