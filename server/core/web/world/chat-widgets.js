// The chat log and its input field, in the lobby and in a match.

import { account, runAction, client, isStaff, notify } from "../app.js";
import { el, h } from "../dom.js";
import { button, form } from "../widgets.js";
import { dateTime } from "../words.js";
/** @import { Chat } from "../protocol.js" */

const reporting = () => import("./reporting.js");

/** @param {string} label @param {string} spoken @param {() => unknown} action */
const slight = (label, spoken, action) =>
  button(label, action, { class: "slight", "aria-label": spoken });

/** @param {Chat} chat */
export const chatText = ({ name, text, role }) => [
  role && el("b.role", role),
  el("bdi.name", name),
  " ",
  el("bdi", text),
];

/** @param {Chat[]} lines @param {(account: string) => unknown} muted */
export function transcript(lines, muted) {
  /** @param {Chat} chat */
  const mute = (chat) =>
    runAction(async () => {
      await client.call("POST", `account/mutes/${chat.account}`);
      await muted(chat.account);
      notify(`${chat.name} is muted. The lobby has the list.`);
    });
  /** @param {Chat} chat */
  const line = (chat) =>
    h(
      "li",
      { key: chat.line, title: dateTime(chat.sent_ms) },
      el("span", chatText(chat)),
      client.token &&
        chat.account !== account()?.id && [
          slight("Mute", `Mute ${chat.name}`, () => mute(chat)),
          isStaff()
            ? slight("Delete", `Delete the line of ${chat.name}`, () =>
                runAction(async () => (await reporting()).deleteLine(chat)),
              )
            : slight("Report", `Report the line of ${chat.name}`, () =>
                runAction(async () => (await reporting()).reportLine(chat)),
              ),
        ],
    );
  return h("ol.transcript", { "aria-label": "Chat", tabindex: 0 }, lines.toReversed().map(line));
}

/** @param {(text: string, clear: () => void) => unknown} say @param {boolean} [disabled] */
export const chatInput = (say, disabled) =>
  form(
    "form.row.chat-input",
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
