// Tables of data, with a line in place of an empty one.

import { el, h } from "../dom.js";
import { tableRow } from "../widgets.js";
/** @import { Child } from "../dom.js" */

/** @param {string[]} headings @param {Child[][]} rows @param {string} ifEmpty */
export function dataTable(headings, rows, ifEmpty) {
  if (rows.length === 0) return el("p.quiet", ifEmpty);
  const body = rows.map((cells) => tableRow("td", cells));
  const table = el("table.data-table", el("thead", tableRow("th", headings)), el("tbody", body));
  return h("div.scrolls", { tabindex: 0 }, table);
}
