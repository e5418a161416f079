// Lines of chat and the field for another, in the lobby and in a match.

import { account, attempt, client, tell } from "../app.js";
import { h } from "../dom.js";
import { button, form } from "../widgets.js";
import { moment } from "../words.js";
/** @import { Chat } from "../turnpike.js" */

/** @param {Chat} said */
export const words = ({ name, text }) => [h("bdi.name", {}, name), " ", h("bdi", {}, text)];

/** @param {Chat[]} lines @param {(account: string) => unknown} muted */
export function transcript(lines, muted) {
  /** @param {Chat} said */
  const mute = (said) =>
    attempt(async () => {
      await client.call("POST", "account/mutes", { name: said.name });
      await muted(said.account);
      tell(`${said.name} is muted. The lobby has the list.`);
    });
  /** @param {Chat} said */
  const line = (said) =>
    h(
      "li",
      { key: said.line, title: moment(said.sent_ms) },
      h("span", {}, words(said)),
      client.token &&
        said.account !== account()?.id &&
        button("Mute", () => mute(said), { class: "slight", "aria-label": `Mute ${said.name}` }),
    );
  return h("ol.transcript", { "aria-label": "Chat", tabindex: 0 }, lines.toReversed().map(line));
}

/** @param {(text: string, clear: () => void) => unknown} say @param {boolean} [disabled] */
export const speech = (say, disabled) =>
  form(
    "form.row.speech",
    ({ text }, event) => say(text, () => /** @type {HTMLFormElement} */ (event.target).reset()),
    h("input", {
      name: "text",
      required: true,
      maxlength: 500,
      autocomplete: "off",
      "aria-label": "Message",
    }),
    h("button", { disabled }, "Say"),
  );
