// Players' open reports of a line or a name.

import { client } from "../app.js";
import { el } from "../dom.js";
import { ask } from "../input.js";
import { panel } from "../widgets.js";
import { dateTime, dotted } from "../words.js";
import { deleteLine } from "../world/reporting.js";
import { accountLink, actionsOf, matchLink, pagedList } from "./parts.js";
import { impose, rename } from "./sanctions.js";
/** @import { PlayerReport } from "../protocol.js" */

/** @returns {import("./parts.js").Section} */
export function reports() {
  const list = pagedList("reports", "reports");
  const action = actionsOf(list.load);
  /** @param {PlayerReport} report */
  function row({ id, player: { account, name }, line, text, match, ...report }) {
    const { is_gone, is_silenced, is_banned } = report;
    const close = async () =>
      (await ask(`Close the reports of ${name}'s “${text}”?`, "Close")) &&
      client.call("DELETE", `host/reports/${id}`);
    const where = !line ? "A name" : match ? ["Said in ", matchLink(match)] : "Said in the lobby";
    return [
      [
        accountLink(account, name),
        el("div.bad", dotted(is_silenced && "Silenced", is_banned && "Banned")),
      ],
      [el("bdi", text), el("div.quiet", where, is_gone && ", which is gone")],
      [
        el("bdi", report.reporter),
        report.reason && [": ", el("bdi", report.reason)],
        el("div.quiet", dateTime(report.created_ms)),
      ],
      el(
        "div.row",
        !is_silenced && !is_banned && action("Silence", () => impose("silence", account, name)),
        !is_banned && action("Ban", () => impose("ban", account, name)),
        !is_gone && line && action("Delete the line", () => deleteLine({ name, text, line })),
        !is_gone && !line && action("Rename", () => rename(account, name)),
        action("Close", close),
      ),
    ];
  }
  const headings = ["Player", "What", "Reported by", "Actions"];
  return {
    load: list.load,
    render: () => panel("Open reports", list.render(headings, row)),
  };
}
