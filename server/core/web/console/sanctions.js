// What a moderator can do to a player. Each asks first.

import { client, notify } from "../app.js";
import { el } from "../dom.js";
import { askWithForm, choiceField } from "../form-dialog.js";
import { input } from "../widgets.js";
import { dateTime } from "../words.js";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "./parts.js";
/** @import { Sanction } from "../protocol.js" */

/** @type {[number, string][]} */
const DURATIONS = [
  [HOUR_MS, "An hour"],
  [10 * MINUTE_MS, "10 minutes"],
  [DAY_MS, "A day"],
  [7 * DAY_MS, "A week"],
  [30 * DAY_MS, "30 days"],
];

/** @param {"ban" | "silence"} kind @param {string} id @param {string} name */
export async function impose(kind, id, name) {
  const [verb, effect] =
    kind === "ban"
      ? [
          "Ban",
          "They will be shut out, and resign their matches. Any invitation that they signed up with is revoked.",
        ]
      : ["Silence", "They can still play, but not chat."];
  const answer = await askWithForm(
    [`${verb} `, el("bdi", name), `? ${effect}`],
    verb,
    input("Reason, which they are told", { name: "reason", maxlength: 200, autocomplete: "off" }),
    choiceField("How long", "ms", kind === "ban" ? [[0, "No end"], ...DURATIONS] : DURATIONS),
  );
  if (!answer) return;
  const body = { reason: answer.reason.trim() || undefined, duration_ms: +answer.ms || undefined };
  await client.call("POST", `host/accounts/${id}/${kind}`, body);
  notify(`${name} is ${kind === "ban" ? "banned" : "silenced"}.`);
}

/** @param {string} id @param {string} name */
export async function rename(id, name) {
  const answer = await askWithForm(
    ["Rename ", el("bdi", name), "? They cannot change the new name for a week."],
    "Rename",
    input("New name", { name: "name", required: true, autocomplete: "off" }),
  );
  if (answer) await client.call("POST", `host/accounts/${id}/name`, answer);
}

/** @param {string} adjective @param {Sanction | null | undefined} sanction */
export const describe = (adjective, sanction) =>
  sanction &&
  el(
    "div.bad",
    `${adjective} ${sanction.by_host ? "by a host " : ""}${sanction.until_ms ? `until ${dateTime(sanction.until_ms)}` : "for good"}`,
    sanction.reason && [": ", el("bdi", sanction.reason)],
  );
