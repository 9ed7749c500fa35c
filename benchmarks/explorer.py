"""Times the explorer in Chromium, on the store that graph_walk.py generates: by default 100,000 tables.

    python benchmarks/explorer.py [--tables N] [--store FILE]

A search is timed from the page's request to its parsed answer. A drawing is timed from the change of the
address, or from the start of the page's loading, to the frame after the cards are in place.
"""

import argparse
import re
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graph_walk import build
from playwright.sync_api import Browser, Page

sys.path.insert(0, str(Path(__file__).parents[1]))
from lineage_assets_tests.browser import find_chromium, launch

LAYERS = 12
REPEATS = 7
SEARCH_GOAL_MS = 100
DRAWING_GOAL_MS = 1_000
HUB = "c1/project_1.dataset_1.table_1"
SEARCH = """async (q) => {
    const start = performance.now();
    const hits = await (await fetch(`api/search?${new URLSearchParams({q})}`)).json();
    if (!hits.length) throw new Error(`no hit for ${q}`);
    return performance.now() - start;
}"""
DRAW = """async (address) => {
    const frame = () => new Promise(requestAnimationFrame);
    const start = address ? performance.now() : 0;
    if (address) {
        const changed = new Promise((resolve) => addEventListener("hashchange", resolve, {once: true}));
        location.hash = address;
        await changed;
    }
    while (document.querySelector("main").ariaBusy !== "false") await frame();
    await frame();
    await frame();
    return performance.now() - start;
}"""


@contextmanager
def serving(store: Path) -> Iterator[str]:
    command = [sys.executable, "-m", "lineage_assets", "serve", "--store", str(store), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline())[0]
        finally:
            server.terminate()


def report(label: str, times: list[float], goal: int) -> bool:
    median = statistics.median(times)
    verdict = "" if median < goal else "  MISSED"
    print(f"{label:<66}{times[0]:7.0f}{median:8.0f}{max(times):7.0f}{goal:7}{verdict}")
    return median < goal


def cards(page: Page) -> str:
    if not (count := page.locator(".card").count()):
        sys.exit(f"Nothing was drawn: {page.inner_text('main')}")
    return f"{count} cards"


def time_loading(browser: Browser, address: str) -> bool:
    times = []
    for _ in range(REPEATS):
        with browser.new_page() as page:
            page.goto(f"{address}/#/table?name={HUB}", wait_until="domcontentloaded")
            times.append(page.evaluate(DRAW, None))
            drawn = cards(page)
    return report(f"load the page, cache empty, on the widest table ({drawn})", times, DRAWING_GOAL_MS)


def time_drawing(page: Page, label: str, view: str) -> bool:
    times = []
    for _ in range(REPEATS):
        page.evaluate(DRAW, "#/edits")
        times.append(page.evaluate(DRAW, f"#/table?{view}"))
    return report(f"draw {label} ({cards(page)})", times, DRAWING_GOAL_MS)


def measure(browser: Browser, address: str, tables: int) -> list[bool]:
    met = [time_loading(browser, address)]
    page = browser.new_page(viewport={"width": 1500, "height": 900})
    page.goto(address)
    page.evaluate(DRAW, None)
    for words in ("table_77", "e", "amount_12", "dataset_5 customer"):
        times = [page.evaluate(SEARCH, words) for _ in range(REPEATS)]
        met.append(report(f"search for {words!r}", times, SEARCH_GOAL_MS))
    children = page.request.get(f"{address}/api/table?name={HUB}").json()["degree"]["downstream"]
    views = {
        "a neighbourhood": f"name=table_{tables // 2 // 2 * 2}",
        f"a table with {children:,} children": f"name={HUB}",
        "that table, expanded": f"name={HUB}&downstream=200:{HUB}",
        "three hops": f"name=table_{tables // 2 // 2 * 2}&depth=3",
        "a column's trace": "name=table_4&column=order_80",
        "the trace of the widest table's column": f"name={HUB}&column=order_20",
    }
    return met + [time_drawing(page, label, view) for label, view in views.items()]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--tables", type=int, default=100_000)
    parser.add_argument("--store", type=Path, help="keep the generated file here, and use it again")
    options = parser.parse_args()
    chromium = find_chromium() or sys.exit("This needs chromium on PATH.")
    with tempfile.TemporaryDirectory() as folder:
        store = options.store or Path(folder, "lineage.duckdb")
        if not store.exists():
            build(store, options.tables, LAYERS)
        print(
            f"{f'milliseconds, {options.tables:,} tables':<66}{'first':>7}{'median':>8}{'most':>7}{'goal':>7}"
        )
        with serving(store) as address, launch(chromium) as browser:
            sys.exit(0 if all(measure(browser, address, options.tables)) else 1)


if __name__ == "__main__":
    main()
