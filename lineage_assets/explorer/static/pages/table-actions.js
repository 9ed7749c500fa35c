// What the cards and edges do. Each action only changes the address.

import { current, edgeValues, go, linkHere, linkTo } from "../address.js";
import { FIRST_ROWS } from "../canvas/scene.js";

const MORE_CARDS = 12;
const MORE_ROWS = 30;
export const NO_PANEL = { details: null, ...edgeValues({}) };

/** Reads the `COUNT:TABLE` values of a key. */
export function countsIn(params, key) {
  const pairs = params.getAll(key).map((value) => value.match(/^(\d+):(.+)$/s));
  return new Map(pairs.filter(Boolean).map(([, count, table]) => [table, Number(count)]));
}

/** The key's values, with another count for the table, or none. */
export function withCount(key, table, count) {
  const counts = countsIn(current().params, key).set(table, count);
  return {
    [key]: [...counts].filter(([, value]) => value !== null).map(([name, value]) => `${value}:${name}`),
  };
}

const setCount = (key, table, count) => go(linkHere(withCount(key, table, count)), { anchor: table });

function refocus(name, column) {
  const { params } = current();
  go(
    linkTo("table", { name, column, lanes: params.get("lanes"), indirect: column && params.get("indirect") }),
  );
}

export const actions = {
  expand: (table, direction, shown) => setCount(direction, table, shown + MORE_CARDS),
  fold: (table, direction) => setCount(direction, table, 0),
  showColumns: (table, shown) => setCount("open", table, shown ? shown + MORE_ROWS : FIRST_ROWS),
  hideColumns: (table) => setCount("open", table, null),
  trace: refocus,
  inspect: (table) => go(linkHere({ ...NO_PANEL, details: table }), { quietly: true, anchor: table }),
  explain: (edge) =>
    go(linkHere({ ...NO_PANEL, ...edgeValues(edge) }), { quietly: true, anchor: edge.target }),
  closePanel: () => go(linkHere(NO_PANEL), { quietly: true }),
};
