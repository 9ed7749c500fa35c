// Dragging from a handle to a table or column proposes an edge.

import { svg } from "../dom.js";

const endAt = (element) => element?.closest("[data-table]");
const describe = ({ dataset }) => ({ table: dataset.table, column: dataset.column ?? null });

/** @param propose called with the two ends, each `{table, column}` with the table's id */
export function enableConnecting({ frame, world, camera }, propose) {
  const begin = (start) => {
    if (!start.target.matches(".handle")) return;
    start.stopPropagation();
    const source = endAt(start.target);
    const from = camera.toWorld(start);
    const line = world.appendChild(svg("path.draft"));
    const gesture = new AbortController();
    let target = null;
    const move = (event) => {
      const to = camera.toWorld(event);
      line.setAttribute(
        "d",
        `M${from.x} ${from.y}C${from.x + 60} ${from.y} ${to.x - 60} ${to.y} ${to.x} ${to.y}`,
      );
      target?.classList.remove("drop");
      target = endAt(document.elementFromPoint(event.clientX, event.clientY));
      if (target?.dataset.table === source.dataset.table) target = null;
      target?.classList.add("drop");
    };
    const end = (event) => {
      gesture.abort();
      line.remove();
      target?.classList.remove("drop");
      if (target && event.type === "pointerup") propose(describe(source), describe(target));
    };
    frame.setPointerCapture(start.pointerId);
    frame.addEventListener("pointermove", move, { signal: gesture.signal });
    frame.addEventListener("pointerup", end, { signal: gesture.signal });
    frame.addEventListener("pointercancel", end, { signal: gesture.signal });
  };
  frame.addEventListener("pointerdown", begin, { capture: true });
}
