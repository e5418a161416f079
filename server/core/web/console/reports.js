// Players' open reports of a line or a name.

import { client } from "../app.js";
import { el } from "../dom.js";
import { panel } from "../widgets.js";
import { dateTime } from "../words.js";
import { deleteLine } from "../world/reporting.js";
import { dataTable } from "../world/tables.js";
import { accountLink, actionsOf, matchLink, pagedList } from "./parts.js";
import { impose, rename } from "./sanctions.js";
/** @import { PlayerReport } from "../protocol.js" */

/** @returns {import("./parts.js").Section} */
export function reports() {
  const list = pagedList("reports", "reports");
  const action = actionsOf(list.load);
  /** @param {PlayerReport} report */
  function row({ id, player: { account, name }, line, text, match, ...report }) {
    const where = !line ? "A name" : match ? ["Said in ", matchLink(match)] : "Said in the lobby";
    return [
      accountLink(account, name),
      [el("bdi", text), el("div.quiet", where)],
      [
        el("bdi", report.reporter),
        report.reason && [": ", el("bdi", report.reason)],
        el("div.quiet", dateTime(report.created_ms)),
      ],
      el(
        "div.row",
        action("Silence", () => impose("silence", account, name)),
        action("Ban", () => impose("ban", account, name)),
        line
          ? action("Delete the line", () => deleteLine({ name, text, line }))
          : action("Rename", () => rename(account, name)),
        action("Close", () => client.call("DELETE", `host/reports/${id}`)),
      ),
    ];
  }
  const headings = ["Player", "What", "Reported by", "Actions"];
  return {
    load: list.load,
    render: () =>
      panel(
        "Open reports",
        dataTable(headings, list.items.map(row), "There are none."),
        list.buttons(),
      ),
  };
}
