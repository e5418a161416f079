// Making and revoking invitations.

import { client, loginOptions, runAction } from "../app.js";
import { el } from "../dom.js";
import { choiceField } from "../form-dialog.js";
import { ask } from "../input.js";
import { copy } from "../match/parts.js";
import { form, input, panel } from "../widgets.js";
import { dateTime } from "../words.js";
import { DAY_MS, actionsOf, pagedList } from "./parts.js";
/** @import { Invitation } from "../protocol.js" */

/** @type {[number, string][]} */
const DURATIONS = [
  [7 * DAY_MS, "A week"],
  [DAY_MS, "A day"],
  [30 * DAY_MS, "30 days"],
];

/** @returns {import("./parts.js").Section} */
export function invitations() {
  const list = pagedList("invitations", "invitations");
  const action = actionsOf(list.load);
  /** @param {Record<string, string>} fields */
  const invite = ({ note, uses, ms }) =>
    runAction(async () => {
      const body = { note: note.trim() || undefined, uses: +uses || 1, duration_ms: +ms };
      await client.call("POST", "host/invitations", body);
      await list.load();
    });
  /** @param {Invitation} invitation */
  function row({ code, link, note, uses, used, expires_ms }) {
    const revoke = async () =>
      (await ask(`Revoke ${code}? Those who have used it keep their accounts.`, "Revoke")) &&
      client.call("DELETE", `host/invitations/${code}`);
    return [
      [el("code", code), el("div.quiet", el("bdi", note))],
      `${used} of ${uses}`,
      dateTime(expires_ms),
      el(
        "div.row",
        action("Copy the link", () => copy(link)),
        action("Revoke", revoke),
      ),
    ];
  }
  const render = () =>
    panel(
      "Invitations",
      loginOptions.signups !== "invite" &&
        el("p.advice", "Invitations have an effect only under --signups invite."),
      form(
        "form.fields",
        invite,
        input("Who it is for", { name: "note", maxlength: 200, autocomplete: "off" }),
        input("Uses", { name: "uses", type: "number", min: 1, placeholder: "1" }),
        choiceField("Good for", "ms", DURATIONS),
        el("button.primary", "Invite"),
      ),
      list.render(["Code", "Used", "Expires", "Actions"], row, "None can be used."),
    );
  return { load: list.load, render };
}
