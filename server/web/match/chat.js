// A match's chat. The server keeps none, so the tab does, through a reload.

import { update } from "../app.js";
import { h } from "../dom.js";
import { form } from "../widgets.js";
/** @import { Chat, Connection } from "../turnpike.js" */

const LINES_KEPT = 100;

/** @param {string} matchId */
export function chatBox(matchId) {
  const shelf = `turnpike chat ${matchId}`;
  /** @type {Chat[]} */
  let lines = JSON.parse(sessionStorage.getItem(shelf) ?? "[]");
  let unread = 0;
  let isOpen = false;
  return {
    /** @param {Chat} said */
    hear(said) {
      lines = [...lines, said].slice(-LINES_KEPT);
      unread += Number(!isOpen);
      sessionStorage.setItem(shelf, JSON.stringify(lines));
    },

    /** The last line, while it is unread. */
    news: () =>
      unread > 0 &&
      h("p.said", { role: "status", key: lines.length }, line(lines[lines.length - 1])),

    /** @param {Connection} connection @param {boolean} canSpeak */
    render(connection, canSpeak) {
      /** @param {{ target: HTMLDetailsElement }} event */
      const ontoggle = ({ target }) => {
        [isOpen, unread] = [target.open, 0];
        if (isOpen) target.querySelector("input")?.focus();
        update();
      };
      const speak = form(
        "form.row",
        ({ text }, event) => {
          connection.send({ type: "chat", text });
          /** @type {HTMLFormElement} */ (event.target).reset();
        },
        h("input", {
          name: "text",
          required: true,
          maxlength: 500,
          autocomplete: "off",
          "aria-label": "Message",
        }),
        h("button", { disabled: connection.link !== "up" }, "Say"),
      );
      return h(
        "details.drop.chat",
        { ontoggle },
        h("summary", {}, "Chat", unread > 0 && ` (${unread})`),
        h(
          "div.panel",
          {},
          h(
            "ol",
            {},
            lines.toReversed().map((said) => h("li", {}, line(said))),
          ),
          canSpeak ? speak : h("p.quiet", {}, "To chat, play a match or log in first."),
        ),
      );
    },
  };
}

/** @param {Chat} said */
const line = ({ name, text }) => [h("bdi.name", {}, name), " ", h("bdi", {}, text)];
