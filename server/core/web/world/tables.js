// Tables of data, with a line in place of an empty one.

import { el, h } from "../dom.js";
import { tableRow } from "../widgets.js";
/** @import { Child } from "../dom.js" */

/**
 * @param {string[]} headings @param {Child[][]} rows @param {string} ifEmpty
 * @param {string[]} [keys] One for each row, so that a focused button stays with its row when others come or go.
 */
export function dataTable(headings, rows, ifEmpty, keys) {
  if (rows.length === 0) return el("p.quiet", ifEmpty);
  const body = rows.map((cells, index) =>
    h("tr", { key: keys?.[index] }, ...cells.map((cell) => el("td", cell))),
  );
  const table = el("table.data-table", el("thead", tableRow("th", headings)), el("tbody", body));
  return h("div.scrolls", { tabindex: 0 }, table);
}
