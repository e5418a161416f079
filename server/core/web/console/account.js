// One account: what can be done to it, and what has been.

import { account as own, client, go, notify, runAction } from "../app.js";
import { el } from "../dom.js";
import { askWithForm, choiceField } from "../form-dialog.js";
import { ask } from "../input.js";
import { button, panel } from "../widgets.js";
import { dateTime, title } from "../words.js";
import { playerLink } from "../world/lobby-chat.js";
import { showPassword, standing } from "./accounts.js";
import { audit } from "./audit.js";
import { actionsOf, isHost } from "./parts.js";
import { impose, rename } from "./sanctions.js";
/** @import { AccountDetails } from "../protocol.js" */

/** @param {string} id @returns {import("./parts.js").Section} */
export function oneAccount(id) {
  const [path, log] = [`host/accounts/${encodeURIComponent(id)}`, audit(id)];
  /** @type {AccountDetails} */
  let details;
  async function load() {
    [details] = await Promise.all([client.call("GET", path), log.load()]);
  }
  const action = actionsOf(load);

  const moderatorsActions = ({ id, name, ban, silence } = details) => [
    silence
      ? (isHost() || !silence.by_host) &&
        action("Unsilence", () => client.call("DELETE", `${path}/silence`))
      : action("Silence", () => impose("silence", id, name)),
    ban
      ? (isHost() || !ban.by_host) && action("Unban", () => client.call("DELETE", `${path}/ban`))
      : action("Ban", () => impose("ban", id, name)),
    action("Rename", () => rename(id, name)),
  ];

  function hostsActions({ name, bot, guest, outside } = details) {
    async function setRole() {
      /** @type {[string, string][]} */
      const roles = ["player", "moderator", "host"].map((role) => [role, title(role)]);
      const question = ["What is ", el("bdi", name), " to be?"];
      const answer = await askWithForm(
        question,
        "Set the role",
        choiceField("Role", "role", roles),
      );
      if (answer) await client.call("POST", `${path}/role`, answer);
    }
    const resetPassword = async () =>
      (await ask(`Give ${name} a new password, and log them out everywhere?`, "Reset")) &&
      showPassword(await client.call("POST", `${path}/password`));
    const logOut = async () =>
      (await ask(`Log ${name} out everywhere?`, "Log out")) &&
      client.call("DELETE", `${path}/sessions`);
    const resetRatings = async () =>
      (await ask(`Put ${name} back at a newcomer's rating in every game?`, "Reset")) &&
      client.call("DELETE", `${path}/rating`);
    async function remove() {
      if (!(await ask(`Delete ${name}, with all its progress, for good?`, "Delete"))) return;
      await client.call("DELETE", path);
      go("?console=accounts");
      notify(`${name} is deleted.`);
    }
    return [
      !guest && action("Set the role", setRole),
      action(bot ? "Mark as a person" : "Mark as a bot", () =>
        client.call(bot ? "DELETE" : "POST", `${path}/bot`),
      ),
      !guest && !outside && action("Reset the password", resetPassword),
      !guest && action("Log out everywhere", logOut),
      action("Reset the ratings", resetRatings),
      button("Delete", () => runAction(remove)),
    ];
  }

  function render() {
    const { name, login, external_id, invitation, created_ms, seen_ms, role } = details;
    const facts = Object.entries({
      "Logs in as": login,
      "Outside id": external_id,
      Invitation: invitation,
      Joined: dateTime(created_ms),
      "Last seen": new Date(seen_ms).toLocaleDateString([], { dateStyle: "medium" }),
    }).map(([label, value]) => value && el("li", el("span.quiet", `${label} `), el("bdi", value)));
    const mayAct = details.id !== own()?.id && (isHost() || (role ?? "player") === "player");
    return [
      panel(
        "Account",
        el("h3", playerLink(name)),
        el("div", standing(details)),
        el("ul", facts),
        mayAct && el("div.row", moderatorsActions(), isHost() && hostsActions()),
      ),
      log.render(),
    ];
  }
  return { load, render };
}
