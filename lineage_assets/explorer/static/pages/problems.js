// What could not be turned into lineage, and what would mend it.

import { go, linkHere } from "../address.js";
import { get } from "../api.js";
import { html } from "../dom.js";
import { connections } from "../estate.js";
import { counted, nameParts, number, words } from "../format.js";
import { scrollToMarks, sqlBlock } from "../panels/sql.js";
import {
  badge,
  connectionChip,
  dataTable,
  dialog,
  errorState,
  emptyState,
  heading,
  prose,
  section,
  select,
} from "../widgets.js";

const MOST = 5000;
const MENDS = 5;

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
        html("span.text", {}, html("span.sentence", {}, prose(action))),
        badge(`resolves ${counted(references, "reference")}`, "good"),
      ),
    );
  return (
    mends.length > 0 &&
    section("What would mend most", null, html("ul.rows", {}, mends.slice(0, MENDS).map(item)))
  );
}

async function showStatements({ reference, processes }) {
  const statement = ({ id, kind, name, origin, sql }) => [
    html("div.place", {}, connectionChip(origin), badge(kind), html("span.muted", {}, name ?? id)),
    sql ? sqlBlock(sql, [nameParts(reference).table]) : html("p.muted", {}, "Its text is not kept."),
  ];
  const content = await get("processes", { id: processes }).then((found) => found.map(statement), errorState);
  scrollToMarks(dialog(reference, html("div.statements", {}, content)));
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
    [
      "",
      (problem) =>
        problem.processes.length > 0 && html("button", { onclick: () => showStatements(problem) }, "SQL"),
      "tight",
    ],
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
