// The arrow keys: they move between cards and columns, or with Shift they pan.

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PAN_STEP = 80;
const SIDEWAYS_COST = 3;

function centre(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, width };
}

function nearest(from, candidates, [dx, dy]) {
  const origin = centre(from);
  const scored = candidates.flatMap((element) => {
    const { x, y } = centre(element);
    const ahead = (x - origin.x) * dx + (y - origin.y) * dy;
    const aside = Math.abs((x - origin.x) * dy + (y - origin.y) * dx);
    return ahead > (dx ? origin.width / 2 : 1) ? [{ element, cost: ahead + SIDEWAYS_COST * aside }] : [];
  });
  return scored.sort((a, b) => a.cost - b.cost)[0]?.element;
}

export function moveFocus({ frame, camera }, event) {
  const [dx, dy] = DIRECTIONS[event.key];
  if (event.shiftKey) return camera.pan(-dx * PAN_STEP, -dy * PAN_STEP);
  const from = event.target.closest(".row") ?? event.target.closest(".card")?.querySelector(".head");
  const next = from
    ? nearest(from, [...frame.querySelectorAll(".head, .row")], [dx, dy])
    : (frame.querySelector(".focus .head") ?? frame.querySelector(".head"));
  next?.focus();
}
