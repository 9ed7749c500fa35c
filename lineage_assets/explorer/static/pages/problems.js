// What could not be turned into lineage, and what would mend it.

import { go, linkHere } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { connections } from "../estate.js";
import { counted, number, words } from "../format.js";
import { badge, connectionChip, dataTable, emptyState, heading, prose, section, select } from "../widgets.js";

const MOST = 5000;

function filters(params, byReason) {
  const [connection, reason] = [params.get("connection"), params.get("reason")];
  const names = connections().map(({ name }) => [name, name]);
  const reasons = Object.entries({ ...(reason && { [reason]: 0 }), ...byReason }).map(([code, count]) => [
    code,
    `${words(code)} (${number(count)})`,
  ]);
  return [
    select("Connection", [["", "All connections"], ...names], connection, (chosen) =>
      go(linkHere({ connection: chosen })),
    ),
    select("Reason", [["", "All reasons"], ...reasons], reason, (chosen) => go(linkHere({ reason: chosen }))),
  ];
}

function mendList(mends) {
  const item = ({ action, references }) =>
    html(
      "li",
      {},
      html(
        "div",
        {},
        html("span.text", {}, html("span", {}, prose(action))),
        badge(`resolves ${counted(references, "reference")}`, "good"),
      ),
    );
  return mends.length > 0 && section("What would mend most", null, html("ul.rows", {}, mends.map(item)));
}

export async function problemsPage(params) {
  const { total, by_reason, problems, mends } = await get("problems", {
    connection: params.get("connection"),
    reason: params.get("reason"),
    limit: MOST,
  });
  const columns = [
    ["Reason", (problem) => badge(problem.reason, "warn")],
    [
      "Reference and mend",
      ({ reference, hint }) => [html("b.wrap", {}, reference), html("p.muted.wrap", {}, prose(hint))],
    ],
    ["Connection", ({ connection }) => connection && connectionChip(connection)],
    ["Edges hidden", (problem) => number(problem.hidden_edges), "number"],
    ["Statements", (problem) => number(problem.statements), "number"],
    ["Runs", (problem) => number(problem.runs), "number"],
  ];
  const title =
    problems.length < total
      ? `The first ${number(problems.length)} of ${number(total)}`
      : counted(total, "problem");
  const element = html(
    "div.page",
    {},
    heading(
      "Problems",
      "Every reference that did not become an edge. Those that hide most come first.",
      filters(params, by_reason),
    ),
    mendList(mends),
    problems.length
      ? dataTable(title, columns, problems, { textOf: ({ reference, hint }) => `${reference} ${hint}` })
      : emptyState("check", "No problems", "Every reference here was resolved."),
  );
  return { title: "Problems", element };
}
