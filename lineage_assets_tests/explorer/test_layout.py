"""The layout's promises, on random graphs with cycles. It runs in the browser, as it does for users."""

import random
from itertools import combinations

import pytest

pytestmark = pytest.mark.slow

LAY_OUT = """async ({nodes, links, more}) => {
    const {layOut} = await import("./layout/layout.js");
    const plain = ({boxes, routes, bands}) => ({
        bands,
        boxes: [...boxes.values()].map(({before, after, ...box}) => box),
        paths: routes.map(({path}) => {
            const line = document.createElementNS("http://www.w3.org/2000/svg", "path");
            line.setAttribute("d", path);
            const length = line.getTotalLength();
            return Array.from({length: 30}, (_, n) => line.getPointAtLength(length * (n + 1) / 30))
                .map(({x, y}) => [x, y]);
        }),
    });
    const known = new Set(nodes.slice(0, -more).map(({id}) => id));
    const among = links.filter(({source, target}) => known.has(source) && known.has(target));
    const first = layOut(nodes.slice(0, -more), among);
    return [first, layOut(nodes, links, {previous: first.boxes, anchor: "3"})].map(plain);
}"""


def random_graph(seed):
    chance = random.Random(seed)
    nodes = [
        {
            "id": str(n),
            "lane": chance.randrange(3),
            "width": chance.randrange(160, 290),
            "height": 70 + n % 4 * 40,
        }
        for n in range(24)
    ]
    ends = [(chance.choice(nodes)["id"], chance.choice(nodes)["id"]) for _ in range(36)]
    links = [{"source": source, "target": target, "sourceY": 23, "targetY": 58} for source, target in ends]
    return {"nodes": nodes, "links": links, "more": 6}


@pytest.fixture
def layouts(explorer):
    """For each graph: its layout, and that after six more cards are added."""
    explorer.visit("edits")
    return [explorer.page.evaluate(LAY_OUT, random_graph(seed)) for seed in range(6)]


def holds(box, x, y):
    return box["x"] < x < box["x"] + box["width"] and box["y"] < y < box["y"] + box["height"]


def overlap(a, b):
    spans = (("x", "width"), ("y", "height"))
    return all(a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in spans)


def test_cards_keep_apart_and_in_their_lanes_and_no_edge_crosses_one(layouts):
    for _, layout in layouts:
        boxes, bands = layout["boxes"], {band["key"]: band for band in layout["bands"]}
        assert not any(overlap(a, b) for a, b in combinations([*boxes], 2))
        assert not any(overlap(a, b) for a, b in combinations(bands.values(), 2))
        assert all(holds(bands[box["lane"]], box["x"], box["y"] + box["height"]) for box in boxes)
        assert not any(holds(box, *point) for path in layout["paths"] for point in path for box in boxes)


def test_growing_holds_the_anchor_still_and_keeps_neighbours_in_order(layouts):
    for first, second in layouts:
        before, after = ({box["id"]: box for box in layout["boxes"]} for layout in (first, second))
        assert (after["3"]["x"], after["3"]["y"]) == (before["3"]["x"], before["3"]["y"])
        for a, b in combinations(before, 2):
            if before[a]["x"] == before[b]["x"] and after[a]["x"] == after[b]["x"]:
                assert (before[a]["y"] < before[b]["y"]) == (after[a]["y"] < after[b]["y"])
