// What changed since a day.

import { go, linkHere, linkToEdge } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { counted, number } from "../format.js";
import { dayInput } from "../shell/top.js";
import { badge, dataTable, emptyState, endLink, heading, stat } from "../widgets.js";
import { edgeText, endColumns } from "./connection.js";

function edgeStat(label, edges) {
  const ofTables = edges.filter((edge) => edge.type === "table").length;
  return stat(label, number(ofTables), `and ${counted(edges.length - ofTables, "column edge")}`);
}

/** @param day the values that lead to a day on which these edges held */
function edgeTable(title, items, label, day) {
  const columns = [
    ...endColumns(({ edge }) => edge, day),
    ["Type", ({ edge }) => badge(edge.type)],
    ["", label],
    ["", ({ edge }) => html("a", { href: linkToEdge(edge, day) }, "Evidence"), "number"],
  ];
  return items.length > 0 && dataTable(title, columns, items, { textOf: ({ edge }) => edgeText(edge) });
}

function tableList(title, names, day) {
  return (
    names.length > 0 &&
    dataTable(title, [["Table", (name) => endLink(name, null, day)]], names, { textOf: String })
  );
}

export async function changesPage(params) {
  const { since, until, tables_added, tables_removed, added, removed } = await get("diff", {
    since: params.get("since"),
  });
  const picker = html(
    "label.day",
    {},
    "Since",
    dayInput("Since", { value: since }, (day) => go(linkHere({ since: day }))),
  );
  const lists = [
    edgeTable(
      "Edges added",
      added.map((edge) => ({ edge })),
      ({ edge }) => edge.kinds.map((kind) => badge(kind, "good")),
    ),
    edgeTable("Edges retired", removed, ({ reason }) => badge(reason, "bad"), { as_of: since }),
    tableList("Tables added", tables_added),
    tableList("Tables removed", tables_removed, { as_of: since }),
  ];
  const element = html(
    "div.page",
    {},
    heading("Changes", `From the end of ${since} to ${until ? `the end of ${until}` : "now"}.`, picker),
    html(
      "div.stats",
      {},
      edgeStat("Table edges added", added),
      edgeStat(
        "Table edges retired",
        removed.map(({ edge }) => edge),
      ),
      stat("Tables added", number(tables_added.length)),
      stat("Tables removed", number(tables_removed.length)),
    ),
    lists.some(Boolean)
      ? lists
      : emptyState("check", "Nothing changed", "Pick an earlier day to look further back."),
  );
  return { title: "Changes", element };
}
