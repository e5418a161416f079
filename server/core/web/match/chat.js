// A match's chat: the server's log, and what is said from then on.

import { client, update } from "../app.js";
import { h } from "../dom.js";
import { speech, transcript, words } from "../world/talk.js";
/** @import { Chat, Connection } from "../turnpike.js" */

const LINES_KEPT = 200;

/** @param {string} matchId */
export function chatBox(matchId) {
  const shelf = `turnpike chat read ${matchId}`;
  /** @type {Chat[]} */
  let lines = [];
  /** The last line that has been on show in this tab. */
  let read = sessionStorage.getItem(shelf) ?? "";
  let isOpen = false;
  const unread = () => lines.filter((said) => said.line > read).length;

  /** @param {Chat[]} more */
  function hear(more) {
    const all = new Map([...lines, ...more].map((said) => [said.line, said]));
    lines = [...all.values()]
      .sort((one, other) => (one.line < other.line ? -1 : 1))
      .slice(-LINES_KEPT);
    if (isOpen) sessionStorage.setItem(shelf, (read = lines.at(-1)?.line ?? ""));
    update();
  }

  return {
    hear,

    /** It is asked again with each connection, which makes up for a failure. */
    recall: () =>
      client.call("GET", `matches/${matchId}/chat?limit=${LINES_KEPT}`).then(
        (log) => hear(log.lines),
        () => {},
      ),

    /** The last line, while it is unread. */
    news() {
      const last = lines.at(-1);
      return (
        last && last.line > read && h("p.said", { role: "status", key: last.line }, words(last))
      );
    },

    /** @param {Connection} connection @param {boolean} canSpeak */
    render(connection, canSpeak) {
      /** @param {{ target: HTMLDetailsElement }} event */
      const ontoggle = ({ target }) => {
        isOpen = target.open;
        if (isOpen) target.querySelector("input")?.focus();
        hear([]);
      };
      const field = speech((text, clear) => {
        connection.send({ type: "chat", text });
        clear();
      }, connection.link !== "up");
      return h(
        "details.drop.chat",
        { ontoggle },
        h("summary", {}, "Chat", unread() > 0 && ` (${unread()})`),
        h(
          "div.panel",
          {},
          transcript(lines, (muted) => (lines = lines.filter((said) => said.account !== muted))),
          canSpeak ? field : h("p.quiet", {}, "To chat, play a match or log in first."),
        ),
      );
    },
  };
}
