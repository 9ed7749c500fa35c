// The connections, and the flows between them.

import { go, linkTo } from "../address.js";
import { Canvas } from "../canvas/canvas.js";
import { HEAD_PORT, drawFrame, frameWidth } from "../canvas/card.js";
import { pressable } from "../dom.js";
import { counted, number } from "../format.js";
import { icon } from "../icons.js";

const GAPS = { rank: 84, card: 22, track: 26 };
const HEIGHT = { least: 190, most: 520, margins: 60 };

function connectionNode({ name, connector, tables }) {
  const look = {
    height: 2 * HEAD_PORT,
    connection: name,
    title: name,
    subtitle: `${connector} · ${counted(tables, "table")}`,
  };
  const symbol = (attributes) => icon("connection", attributes);
  const open = pressable(name, `head ${name}`, () => go(linkTo("connection", { name })));
  const draw = (width) => drawFrame({ ...look, width, symbol }, {}, open);
  return { id: name, lane: 0, width: frameWidth(name, look.subtitle), height: look.height, draw };
}

function flowLink({ source, target, edges }, most) {
  return {
    source,
    target,
    sourceY: HEAD_PORT,
    targetY: HEAD_PORT,
    weight: edges,
    thickness: `${1 + 2 * Math.sqrt(edges / most)}px`,
    caption: number(edges),
    key: JSON.stringify([source, target]),
    label: `${source} → ${target}: ${counted(edges, "table edge")}`,
    classes: "cross",
    action: () => go(linkTo("connection", { source, target })),
  };
}

export const crossings = (flows) =>
  flows.filter(({ source, target }) => source && target && source !== target);

/** @returns the element, and the function that draws it once it is in the page */
export function connectionMap({ connections, flows }) {
  const between = crossings(flows);
  const most = Math.max(...between.map(({ edges }) => edges));
  const nodes = connections.map(connectionNode);
  const canvas = new Canvas("Flows between connections", { wheel: false });
  const draw = () => {
    canvas.draw({ nodes, links: between.map((flow) => flowLink(flow, most)), gaps: GAPS });
    const height = Math.min(
      Math.max(canvas.layout.bounds.height + HEIGHT.margins, HEIGHT.least),
      HEIGHT.most,
    );
    canvas.element.style.height = `${height}px`;
    canvas.fit();
  };
  return { element: canvas.element, draw };
}
