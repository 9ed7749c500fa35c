// Everything that a change to a table or column reaches.

import { get, getFile } from "../api.js";
import { download, html } from "../dom.js";
import { counted, endLabel, nameParts, number } from "../format.js";
import { icon } from "../icons.js";
import { sqlBlock } from "../panels/sql.js";
import { badge, connectionChip, dataTable, emptyState, endLink, stat, time, toast } from "../widgets.js";
import { subjectHeading } from "./subject.js";

const USES = { table: "reads the table", direct: "takes the value", indirect: "filters or joins" };

function affectedTable(affected, query) {
  const save = () =>
    getFile("impact.csv", query).then(
      (blob) => download(blob, "impact.csv"),
      (error) => toast(error.message),
    );
  const columns = [
    ["Hops", (item) => number(item.depth), "number"],
    ["Affected", (item) => endLink(item.table, item.column)],
    ["Kind", (item) => badge(item.kind)],
    [
      "Effect",
      (item) =>
        item.breaks ? badge("breaks", "bad", "What builds it fails.") : badge("data changes", "warn"),
    ],
    ["Use", (item) => USES[item.use], "tight"],
    ["Through", (item) => html("span.muted.wrap", {}, item.via)],
  ];
  const aside = html("button", { onclick: save }, icon("save"), "CSV");
  return dataTable("Downstream", columns, affected, {
    aside,
    textOf: (item) => `${item.table}.${item.column ?? ""}`,
  });
}

function readersTable(readers, { table, column }) {
  const columns = [
    ["Query", (process) => process.sql && sqlBlock(process.sql, [column ?? nameParts(table).table])],
    ["Origin", (process) => connectionChip(process.origin)],
    ["Users", (process) => process.users.join(", ")],
    ["Runs", (process) => number(process.runs), "number"],
    ["Last seen", (process) => time(process.last_seen)],
  ];
  return dataTable("Queries that read it", columns, readers);
}

export async function impactPage(params) {
  const query = { name: params.get("name"), column: params.get("column") };
  const { subject, affected, readers, users, partial } = await get("impact", query);
  const tables = new Set(affected.map((item) => item.table));
  const connections = new Set([...tables].map((table) => nameParts(table).connection).filter(Boolean));
  const broken = new Set(affected.filter((item) => item.breaks).map((item) => item.table));
  const content = html(
    "div.page",
    {},
    html(
      "div.stats",
      {},
      stat("Tables affected", number(tables.size), `in ${counted(connections.size, "connection")}`),
      stat("Would break", number(broken.size), "if it is dropped or renamed"),
      stat("Reading queries", number(readers.length), "that write nothing"),
      stat("People to tell", number(users.length), users.join(", ")),
    ),
    partial &&
      html(
        "p.notice",
        {},
        icon("warning"),
        "Some statements on the way could not be read in full, so more may be affected.",
      ),
    affected.length
      ? affectedTable(affected, query)
      : emptyState("check", "Nothing is built from it", "No known table depends on it."),
    readers.length > 0 && readersTable(readers, subject),
  );
  const element = html("div", {}, html("div.toolbar", {}, subjectHeading(subject, "impact")), content);
  return { title: `Impact of ${endLabel(subject.table, subject.column)}`, element };
}
