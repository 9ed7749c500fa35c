// The connections, and the flows between them.

import { go, linkTo } from "../address.js";
import { Canvas } from "../canvas/canvas.js";
import { HEAD_PORT, drawFrame, frameWidth } from "../canvas/card.js";
import { pressable } from "../dom.js";
import { counted, number } from "../format.js";
import { icon } from "../icons.js";

const UNRESOLVED = "?";
const GAP = 120;
const HEIGHT = { least: 190, most: 520, margins: 80 };

function connectionNode(connection, title, subtitle, href) {
  const id = connection ?? UNRESOLVED;
  const height = 2 * HEAD_PORT;
  const symbol = (attributes) => icon(connection ? "connection" : "unresolved", attributes);
  const draw = (width) =>
    drawFrame({ width, height, connection, symbol, title, subtitle }, { class: !connection && "unresolved" }, pressable(title, `head ${id}`, () => go(href)));
  return { id, lane: 0, width: frameWidth(title, subtitle), height, draw };
}

function flowLink({ source, target, edges }, most) {
  return {
    source: source ?? UNRESOLVED,
    target: target ?? UNRESOLVED,
    sourceY: HEAD_PORT,
    targetY: HEAD_PORT,
    weight: edges,
    thickness: `${1.25 + 2.5 * Math.sqrt(edges / most)}px`,
    caption: number(edges),
    key: JSON.stringify([source, target]),
    label: `${source ?? "unresolved"} → ${target ?? "unresolved"}: ${counted(edges, "table edge")}`,
    classes: source && target ? "cross" : "unresolved",
    action: () => go(linkTo("connection", { source: source ?? UNRESOLVED, target: target ?? UNRESOLVED })),
  };
}

/** @returns the element, and the function that draws it once it is in the page */
export function connectionMap({ connections, flows }) {
  const between = flows.filter(({ source, target }) => source !== target);
  const most = Math.max(...between.map(({ edges }) => edges));
  const nodes = connections.map(({ name, connector, tables }) =>
    connectionNode(name, name, `${connector} · ${counted(tables, "table")}`, linkTo("connection", { name })),
  );
  if (between.some(({ source, target }) => !source || !target)) {
    nodes.push(connectionNode(null, "Unresolved", "no owner in scope", linkTo("problems")));
  }
  const canvas = new Canvas("Flows between connections", { wheel: false });
  const draw = () => {
    canvas.draw({ nodes, links: between.map((flow) => flowLink(flow, most)), gap: GAP });
    const height = Math.min(Math.max(canvas.layout.bounds.height + HEIGHT.margins, HEIGHT.least), HEIGHT.most);
    canvas.element.style.height = `${height}px`;
    canvas.fit();
  };
  return { element: canvas.element, draw };
}
