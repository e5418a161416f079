// What hosts and moderators have done.

import { el } from "../dom.js";
import { panel, select } from "../widgets.js";
import { dateTime } from "../words.js";
import { accountLink, pagedList } from "./parts.js";
/** @import { AuditEntry } from "../protocol.js" */

const HEADINGS = ["When", "Who", "Action", "To", "Detail"];
/** @type {[string, string][]} */
const SOURCES = [
  ["", "Everything"],
  ["true", "All but the host's key"],
];

/** An actor that is no account is in italics, so that no player's name can pass for it. @param {AuditEntry} entry */
const row = ({ at_ms, source, actor, action, player, detail }) => [
  dateTime(at_ms),
  actor
    ? accountLink(actor.account, actor.name)
    : el("i", source === "key" ? "The host's key" : "A command"),
  action,
  player && accountLink(player.account, player.name),
  el("bdi", detail),
];

/** @param {string} [account] Only what was done to this one. @returns {import("./parts.js").Section} */
export function audit(account = "") {
  const filters = { account, without_key: "" };
  const list = pagedList("audit", "entries", filters);
  const choice = () =>
    select("Show", SOURCES, filters.without_key, (without_key) => list.filter({ without_key }));
  const render = () =>
    panel(
      "Audit log",
      !account && el("div.fields", choice()),
      list.render(HEADINGS, row, "Nothing has been done."),
    );
  return { load: list.load, render };
}
