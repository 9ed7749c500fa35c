// Orders and places the slots of each stack: those of one rank in one lane.

const CARD_GAP = 14;
const TRACK_GAP = 8;
const SWEEPS = 3;

/** The room that a slot takes, with half a gap on either side. */
export const roomFor = (slot) => slot.height + (slot.isTrack ? TRACK_GAP : CARD_GAP);
const margin = (slot) => (roomFor(slot) - slot.height) / 2;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The top at which the slot's links to one side would be level. */
function levelWith(slot, neighbours) {
  return neighbours.length ? mean(neighbours.map((end) => end.slot.y + end.other - end.own)) : slot.y;
}

/** Puts each slot as near its wish as order, gaps and the lane allow, by pooling neighbours that collide. */
function settle({ slots, lane }, wish) {
  const pools = [];
  let used = 0;
  for (const slot of slots) {
    let pool = { total: wish(slot) - margin(slot) - used, size: 1 };
    while (pools.length && pools.at(-1).total / pools.at(-1).size > pool.total / pool.size) {
      const last = pools.pop();
      pool = { total: last.total + pool.total, size: last.size + pool.size };
    }
    pools.push(pool);
    used += roomFor(slot);
  }
  const shifts = pools.flatMap(({ total, size }) => Array(size).fill(total / size));
  let above = 0;
  slots.forEach((slot, index) => {
    const shift = Math.min(Math.max(shifts[index], lane.top), lane.top + lane.room - used);
    slot.y = Math.round(shift + above + margin(slot));
    above += roomFor(slot);
  });
}

/** Sorts by the neighbours' positions, but cards that were on screen before stay in their order. */
function reorder(stack, side, previous) {
  const keys = new Map(stack.slots.map((slot) => [slot, levelWith(slot, slot[side]) + slot.height / 2]));
  const sorted = stack.slots.toSorted((a, b) => keys.get(a) - keys.get(b));
  const wasShown = (slot) => previous.has(slot.id);
  const known = sorted.filter(wasShown).sort((a, b) => previous.get(a.id).y - previous.get(b.id).y);
  stack.slots = sorted.map((slot) => (wasShown(slot) ? known.shift() : slot));
}

function wishTowards(side, otherSide) {
  return (slot) => {
    const near = (ends) => ends.filter((end) => end.slot.lane === slot.lane);
    const choices = [near(slot[side]), near(slot[otherSide]), [...slot.before, ...slot.after]];
    return levelWith(slot, choices.find((ends) => ends.length) ?? []);
  };
}

/** @param stacks in the order of their ranks @param previous the boxes of the last layout, by id */
export function arrangeStacks(stacks, previous) {
  for (const stack of stacks) settle(stack, (slot) => stack.lane.top + (stack.lane.room - slot.height) / 2);
  const sweeps = [
    [stacks.toReversed(), "after", "before"],
    [stacks, "before", "after"],
  ];
  for (let round = 0; round < SWEEPS; round++) {
    for (const [ordered, side, otherSide] of sweeps) {
      for (const stack of ordered) {
        reorder(stack, side, previous);
        settle(stack, wishTowards(side, otherSide));
      }
    }
  }
}
