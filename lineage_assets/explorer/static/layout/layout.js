// A layered layout with a band for each lane. It touches no DOM.

import { rankNodes } from "./ranks.js";
import { route } from "./routes.js";
import { buildSlots } from "./slots.js";
import { arrangeStacks, roomFor } from "./stacks.js";

const RANK_GAP = 84;
const LANE = { title: 32, foot: 10, side: 22, gap: 10 };
const TURN = 40;

function groupBy(items, key) {
  const groups = new Map();
  for (const item of items) {
    if (!groups.has(key(item))) groups.set(key(item), []);
    groups.get(key(item)).push(item);
  }
  return [...groups].sort(([a], [b]) => a - b);
}

/** Every slot of a rank gets the rank's width, so that the gaps between ranks are clear. */
function placeRanks(slots, gap) {
  let x = 0;
  for (const [, members] of groupBy(slots, (slot) => slot.rank)) {
    const width = Math.max(...members.map((slot) => slot.width));
    for (const slot of members) Object.assign(slot, { x, width });
    x += width + gap;
  }
  return x - gap;
}

function placeLanes(slots) {
  const stacks = [];
  let top = LANE.title;
  const lanes = groupBy(slots, (slot) => slot.lane).map(([key, members]) => {
    const lane = { key, top, room: 0 };
    for (const [rank, stacked] of groupBy(members, (slot) => slot.rank)) {
      stacks.push({ rank, lane, slots: stacked });
      lane.room = Math.max(lane.room, stacked.reduce((sum, slot) => sum + roomFor(slot), 0));
    }
    top += lane.room + LANE.foot + LANE.gap + LANE.title;
    return lane;
  });
  return { lanes, stacks: stacks.sort((a, b) => a.rank - b.rank) };
}

/**
 * @param nodes `{id, lane, width, height}`; lanes are numbers, and lie in their order
 * @param links `{source, target, sourceY, targetY, weight}`, with each port's distance from its card's top
 * @param previous the boxes of the layout on screen; `anchor` names the one that must not move
 */
export function layOut(nodes, links, { previous = new Map(), anchor, gap = RANK_GAP } = {}) {
  const { cards, slots, chains } = buildSlots(nodes, links, rankNodes(nodes, links));
  const width = placeRanks(slots, gap);
  const { lanes, stacks } = placeLanes(slots);
  arrangeStacks(stacks, previous);

  const [was, now] = [previous.get(anchor), cards.get(anchor)];
  const shift = was && now ? { x: was.x - now.x, y: was.y - now.y } : { x: 0, y: 0 };
  for (const slot of slots) Object.assign(slot, { x: slot.x + shift.x, y: slot.y + shift.y });

  const side = chains.some((chain) => chain.backward) ? TURN : LANE.side;
  const across = { x: shift.x - side, width: width + 2 * side };
  const bands = lanes.map(({ key, top, room }) => ({
    key,
    ...across,
    y: shift.y + top - LANE.title,
    height: LANE.title + room + LANE.foot,
  }));
  const bounds = { ...across, y: shift.y, height: bands.at(-1).y + bands.at(-1).height - shift.y };
  return { boxes: cards, routes: chains.map(route), bands, bounds };
}
