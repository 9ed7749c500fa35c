// The heading that a table's graph and its impact share.

import { linkTo } from "../address.js";
import { html } from "../dom.js";
import { nameParts } from "../format.js";
import { icon } from "../icons.js";
import { connectionChip } from "../widgets.js";

export function subjectHeading({ table: name, column }, page) {
  const { connection, place, table } = nameParts(name);
  const tab = (target, text) =>
    html("a", { href: linkTo(target, { name, column }), "aria-current": target === page && "page" }, text);
  const leave = html(
    "a",
    {
      href: linkTo(page, { name }),
      "aria-label": "Back to the whole table",
      title: "Back to the whole table",
    },
    icon("close"),
  );
  return [
    html(
      "div.subject",
      {},
      html("div.place", {}, connectionChip(connection), html("span.muted", {}, place.slice(0, -1))),
      html(
        "h1",
        {},
        html("span", { title: name }, table),
        column && html("span.traced", {}, icon("column"), html("span", {}, column), leave),
      ),
    ),
    html("nav.segments", { "aria-label": "Views" }, tab("table", "Lineage"), tab("impact", "Impact")),
  ];
}
