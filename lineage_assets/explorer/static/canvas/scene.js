// Turns the server's picture into what the canvas draws.

import { colourOf, connections, laneOf } from "../estate.js";
import { edgeLabel } from "../format.js";
import { Card } from "./card.js";
import { kindsOf } from "./edge-kinds.js";

export const FIRST_ROWS = 12;
export const edgeKey = (edge) =>
  JSON.stringify([edge.source, edge.source_column, edge.target, edge.target_column]);

function describeLanes(cards) {
  const describe = (connection) => ({
    name: connection ?? "Unresolved",
    note: connections()[laneOf(connection)]?.connector ?? "no connection in scope owns these",
    colour: colourOf(connection),
  });
  return new Map(cards.map(({ node }) => [laneOf(node.connection), describe(node.connection)]));
}

/** The first columns; but those that `wanted` names are never among the hidden. */
function rowsOf(card, count, wanted) {
  return card.columns.filter((column, index) => index < count || wanted.includes(column.name));
}

function linksBetween(cards, edges, inspect) {
  const links = new Map();
  for (const edge of edges) {
    const kinds = kindsOf(edge);
    const sourceY = cards.get(edge.source).port(edge.source_column);
    const targetY = cards.get(edge.target).port(edge.target_column);
    links.set(JSON.stringify([edge.source, sourceY, edge.target, targetY]), {
      source: edge.source,
      target: edge.target,
      sourceY,
      targetY,
      key: edgeKey(edge),
      label: [edgeLabel(edge), ...kinds.map(({ text }) => text)].join(" · "),
      classes: [edge.type !== "table" && "of-columns", ...kinds.map(({ name }) => name)],
      action: () => inspect(edge),
    });
  }
  return [...links.values()];
}

/** @param look `{lanes, editing, rowCounts, selected}`; `selected` is the edge in the side panel */
export function sceneOf({ focus, cards, edges }, { lanes, editing, rowCounts, selected }, actions) {
  const ends = [
    [focus.table, focus.column],
    [selected?.source, selected?.source_column],
    [selected?.target, selected?.target_column],
  ];
  const nodes = cards.map((card) => {
    const { name, connection } = card.node;
    const isFocus = name === focus.table;
    const wanted = ends.filter(([table]) => table === name).map(([, column]) => column);
    const rows = rowsOf(card, rowCounts.get(name) ?? FIRST_ROWS, wanted);
    const look = {
      rows,
      isFocus,
      focusColumn: isFocus && focus.column,
      tracing: focus.column !== null,
      editing,
      lanes,
    };
    return Object.assign(new Card(card, look, actions), { lane: lanes ? laneOf(connection) : 0 });
  });
  const links = linksBetween(new Map(nodes.map((node) => [node.id, node])), edges, actions.explain);
  return { nodes, links, lanes: lanes && describeLanes(cards) };
}
