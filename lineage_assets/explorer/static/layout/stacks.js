// Orders and places the slots of each stack: those of one rank in one lane.

const SWEEPS = 3;
const CARD_WEIGHT = 50; // against a track's 1: tracks give way, so that cards line up

const margin = (slot) => (slot.room - slot.height) / 2;
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const centred = (slot, lane) => lane.top + (lane.room - slot.height) / 2;

/** The top at which the slot's links to these neighbours would be level. */
const levelWith = (neighbours) => mean(neighbours.map((end) => end.slot.y + end.other - end.own));

/** Puts each slot as near its wish as order, gaps and the lane allow, by pooling neighbours that collide. */
function settle({ slots, lane }, wish) {
  const pools = [];
  let used = 0;
  for (const slot of slots) {
    let pool = {
      shift: wish(slot, lane) - margin(slot) - used,
      weight: slot.isTrack ? 1 : CARD_WEIGHT,
      size: 1,
    };
    while (pools.length && pools.at(-1).shift > pool.shift) {
      const last = pools.pop();
      const weight = last.weight + pool.weight;
      pool = {
        shift: (last.shift * last.weight + pool.shift * pool.weight) / weight,
        weight,
        size: last.size + pool.size,
      };
    }
    pools.push(pool);
    used += slot.room;
  }
  const shifts = pools.flatMap(({ shift, size }) => Array(size).fill(shift));
  let above = 0;
  slots.forEach((slot, index) => {
    const shift = Math.min(Math.max(shifts[index], lane.top), lane.top + lane.room - used);
    slot.y = Math.round(shift + above + margin(slot));
    above += slot.room;
  });
}

/** Sorts by the neighbours' positions, but cards that were on screen before stay in their order. */
function reorder(stack, side, previous) {
  const middle = (slot) => {
    const neighbours = slot.isTrack ? [...slot.before, ...slot.after] : slot[side];
    return (neighbours.length ? levelWith(neighbours) : slot.y) + slot.height / 2;
  };
  const keys = new Map(stack.slots.map((slot) => [slot, middle(slot)]));
  const sorted = stack.slots.toSorted((a, b) => keys.get(a) - keys.get(b));
  const wasShown = (slot) => previous.has(slot.id);
  const known = sorted.filter(wasShown).sort((a, b) => previous.get(a.id).y - previous.get(b.id).y);
  stack.slots = sorted.map((slot) => (wasShown(slot) ? known.shift() : slot));
}

/** A slot follows its own kind within its lane, and else whatever it touches there. */
function wishTowards(side, otherSide) {
  return (slot, lane) => {
    const near = [slot[side], slot[otherSide]].map((ends) =>
      ends.filter((end) => end.slot.lane === slot.lane),
    );
    const alike = near[0].filter((end) => end.slot.isTrack === slot.isTrack);
    const chosen = [alike, ...near].find((ends) => ends.length);
    return chosen ? levelWith(chosen) : centred(slot, lane);
  };
}

/** @param stacks in the order of their ranks @param previous the boxes of the last layout, by id */
export function arrangeStacks(stacks, previous) {
  for (const stack of stacks) settle(stack, centred);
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
