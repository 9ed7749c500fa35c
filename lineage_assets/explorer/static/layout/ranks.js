// Gives each node a rank, so that links run from left to right wherever no cycle forbids it.

const TIGHTENING_PASSES = 4;

/** A depth-first order, in which only a link that closes a cycle runs backwards. */
function flowOrder(nodes, links) {
  const surplus = new Map(nodes.map((node) => [node.id, 0]));
  const targets = new Map(nodes.map((node) => [node.id, []]));
  for (const { source, target, weight = 1 } of links) {
    surplus.set(source, surplus.get(source) + weight);
    surplus.set(target, surplus.get(target) - weight);
    targets.get(source).push(target);
  }
  const seen = new Set();
  const finished = [];
  const visit = (id) => {
    if (seen.has(id)) return;
    seen.add(id);
    targets.get(id).forEach(visit);
    finished.push(id);
  };
  [...surplus.keys()].sort((a, b) => surplus.get(b) - surplus.get(a)).forEach(visit);
  return finished.reverse();
}

/** @returns {Map<string, number>} ranks from 0, none of them empty */
export function rankNodes(nodes, links) {
  const order = flowOrder(nodes, links);
  const position = new Map(order.map((id, index) => [id, index]));
  const before = new Map(order.map((id) => [id, new Set()]));
  const after = new Map(order.map((id) => [id, new Set()]));
  for (const { source, target } of links) {
    if (position.get(source) >= position.get(target)) continue;
    after.get(source).add(target);
    before.get(target).add(source);
  }
  const ranks = new Map();
  const ranksOf = (ids) => [...ids].map((id) => ranks.get(id));
  for (const id of order) ranks.set(id, Math.max(-1, ...ranksOf(before.get(id))) + 1);

  // The longest path leaves every source at the far left; move nodes up to those that they feed.
  for (let pass = 0; pass < TIGHTENING_PASSES; pass++) {
    for (const id of order.toReversed()) {
      const feeds = after.get(id);
      const tied = [...before.get(id)].filter((source) => after.get(source).size > 1); // the others follow it
      if (feeds.size && feeds.size >= tied.length) ranks.set(id, Math.min(...ranksOf(feeds)) - 1);
    }
  }
  const used = [...new Set(ranks.values())].sort((a, b) => a - b);
  return new Map(order.map((id) => [id, used.indexOf(ranks.get(id))]));
}
