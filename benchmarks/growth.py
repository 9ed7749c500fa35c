"""How the analyzer's time and memory grow: each shape of SQL at its usual size and at ten times that.

    python benchmarks/growth.py [SHAPE ...]

Memory is the peak of Python's allocations, taken in a second run because tracing slows it down.
"""

import sys
import time
import tracemalloc
from collections.abc import Callable

from lineage_assets import analyze

Input = tuple[str, dict[str, dict[str, str]]]


def wide_table(size: int) -> Input:
    columns = {f"c{i}": "INT" for i in range(size)}
    items = ", ".join(f"{column} + 1" for column in columns)
    return f"INSERT INTO o SELECT {items} FROM (SELECT * FROM s)", {"P.D.S": columns, "P.D.O": columns}


def union_chain(size: int) -> Input:
    return "CREATE TABLE o AS " + " UNION ".join(f"SELECT a, b FROM s{i}" for i in range(size)), {}


def or_chain(size: int) -> Input:
    return f"CREATE TABLE o AS SELECT {' OR '.join(f'c{i} = 1' for i in range(size))} AS z FROM s", {}


def cte_diamond(size: int) -> Input:
    steps = (f"c{i + 1} AS (SELECT l.z + r.z AS z FROM c{i} l JOIN c{i} r ON l.z = r.z)" for i in range(size))
    return f"CREATE TABLE o AS WITH c0 AS (SELECT z FROM s), {', '.join(steps)} SELECT z FROM c{size}", {}


def joins_without_on(size: int) -> Input:
    return f"CREATE TABLE o AS SELECT s0.z FROM {' JOIN '.join(f's{i}' for i in range(size))}", {}


def joins_with_using(size: int) -> Input:
    joins = " ".join(f"JOIN s{i} USING (k)" for i in range(1, size))
    schemas = {f"P.D.S{i}": {"K": "INT", f"C{i}": "INT"} for i in range(size)}
    return f"CREATE TABLE o AS SELECT * FROM s0 {joins}", schemas


def temp_table_chain(size: int) -> Input:
    steps = "".join(f"CREATE TEMP TABLE h{i + 1} AS SELECT z FROM h{i} WHERE z > 0;" for i in range(size))
    return f"{steps} CREATE TABLE o AS SELECT z FROM h{size}", {}


def inserts_into_one_temp_table(size: int) -> Input:
    steps = "".join(f"INSERT INTO h SELECT z FROM s{i};" for i in range(size))
    return f"CREATE TEMP TABLE h (z INT); {steps} CREATE TABLE o AS SELECT z FROM h", {}


SHAPES: dict[Callable[[int], Input], int] = {
    wide_table: 1000,
    union_chain: 300,
    or_chain: 1000,
    cte_diamond: 100,
    joins_without_on: 30,
    joins_with_using: 30,
    temp_table_chain: 200,
    inserts_into_one_temp_table: 200,
}


def cost(sql: str, schemas: dict[str, dict[str, str]]) -> tuple[float, float]:
    began = time.process_time()
    result = analyze(sql, "snowflake", schemas, "P", "D").to_dict()
    seconds = time.process_time() - began
    if not result["complete"] or not result["columns"]:
        sys.exit(f"The analysis is not complete: {result['problems']}")
    tracemalloc.start()
    analyze(sql, "snowflake", schemas, "P", "D")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 1e6


def main() -> None:
    cost(*wide_table(1))
    print(f"{'shape':<28}{'size':>6}{'CPU s':>8}{'at 10x':>8}{'MB':>7}{'at 10x':>8}")
    for shape, size in SHAPES.items():
        if shape.__name__ in sys.argv[1:] or not sys.argv[1:]:
            (seconds, megabytes), (seconds_10, megabytes_10) = cost(*shape(size)), cost(*shape(size * 10))
            times = f"{seconds:>8.3f}{seconds_10:>8.3f}"
            print(f"{shape.__name__:<28}{size:>6}{times}{megabytes:>7.1f}{megabytes_10:>8.1f}", flush=True)


if __name__ == "__main__":
    main()
