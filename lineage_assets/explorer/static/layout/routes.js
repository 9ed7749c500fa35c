// The path of a link. It curves only in the gaps between ranks and runs level through them.

const ARROW = 7;
const HOOK = 30;

function curve(from, to) {
  const middle = (from.x + to.x) / 2;
  return `C${middle} ${from.y} ${middle} ${to.y} ${to.x} ${to.y}`;
}

const hook = (from, to, reach) => `C${from.x + reach} ${from.y} ${to.x + reach} ${to.y} ${to.x} ${to.y}`;
const leftOf = (slot) => ({ x: slot.x, y: slot.y });
const rightOf = (slot) => ({ x: slot.x + slot.width, y: slot.y });
const halfway = (a, b) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

function forward(start, tracks, end) {
  const exits = [start, ...tracks.map(rightOf)];
  const passes = tracks.map((track, index) => `${curve(exits[index], leftOf(track))}H${rightOf(track).x}`);
  const first = tracks[0];
  return {
    steps: passes.join("") + curve(exits.at(-1), end),
    middle: first ? halfway(leftOf(first), rightOf(first)) : halfway(start, end),
  };
}

function backward(start, tracks, end) {
  const passes = tracks.toReversed().map((track, index, all) => {
    const entry = rightOf(track);
    return `${index ? curve(leftOf(all[index - 1]), entry) : hook(start, entry, HOOK)}H${track.x}`;
  });
  return {
    steps: passes.join("") + hook(leftOf(tracks[0]), end, -HOOK),
    middle: halfway(leftOf(tracks[0]), rightOf(tracks[0])),
  };
}

/** @returns {{path: string, arrow: string, middle: {x, y}}} */
export function route({ link, source, target, tracks, backward: isBackward }) {
  const start = { x: source.x + source.width, y: source.y + link.sourceY };
  const end = { x: target.x - ARROW - 1, y: target.y + link.targetY };
  const { steps, middle } = (isBackward ? backward : forward)(start, tracks, end);
  return {
    path: `M${start.x} ${start.y}${steps}`,
    arrow: `M${end.x} ${end.y - 4}l${ARROW} 4l${-ARROW} 4z`,
    middle,
  };
}
