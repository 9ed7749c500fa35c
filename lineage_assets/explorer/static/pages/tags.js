// The columns that sensitive data reaches.

import { get } from "../api.js";
import { html } from "../dom.js";
import { counted, nameParts, number } from "../format.js";
import { badge, dataTable, emptyState, endLink, heading, prose, stat, tagBadge } from "../widgets.js";

function tagStat(tag, tagged) {
  const own = tagged.filter((item) => item.tag === tag);
  const tables = new Set(own.map((item) => item.table));
  const connections = new Set([...tables].map((table) => nameParts(table).connection));
  return stat(
    tagBadge(tag),
    counted(own.length, "column"),
    `in ${counted(tables.size, "table")} of ${counted(connections.size, "connection")}`,
  );
}

export async function tagsPage() {
  const tagged = await get("tags");
  const columns = [
    ["Tag", (item) => tagBadge(item.tag)],
    ["Column", (item) => endLink(item.table, item.column)],
    [
      "Comes from",
      ({ path }) =>
        path.length > 1
          ? html("span.muted.wrap", { title: path.join("\n→ ") }, path[0])
          : badge("tagged here"),
    ],
    ["Holds", ({ copy }) => (copy ? "the value itself" : "a computed value"), "tight"],
    ["Hops", ({ path }) => number(path.length - 1), "number"],
  ];
  const content = tagged.length
    ? [
        html(
          "div.stats",
          {},
          [...new Set(tagged.map((item) => item.tag))].map((tag) => tagStat(tag, tagged)),
        ),
        dataTable("Tagged columns", columns, tagged, {
          textOf: (item) => `${item.tag} ${item.table}.${item.column}`,
        }),
      ]
    : emptyState(
        "shield",
        "No column is tagged",
        prose(
          "Name sensitive columns under `tags:` in lineage.yaml and run again. Each tag then follows the data.",
        ),
      );
  return {
    title: "Sensitive data",
    element: html(
      "div.page",
      {},
      heading("Sensitive data", "A tag follows a column's values through every table that is built from it."),
      content,
    ),
  };
}
