// A match's chat: the server's log, and what is said from then on.

import { client, update } from "../app.js";
import { el, h } from "../dom.js";
import { inTab } from "../storage.js";
import { chatInput, transcript, chatText } from "../world/chat-widgets.js";
/** @import { Chat } from "../protocol.js" */
/** @import { Connection, Message } from "../turnpike.js" */

const LINES_KEPT = 200;

/** @param {string} matchId */
export function chatBox(matchId) {
  const storageKey = `turnpike chat read ${matchId}`;
  /** @type {Chat[]} */
  let lines = [];
  /** The last line that has been shown in this tab. */
  let read = inTab.getItem(storageKey) ?? "";
  let isOpen = false;
  /** The line that awaits its answer. The field keeps it until then. @type {{ id: number, clear: () => void } | undefined} */
  let sent;
  /** A log that was asked for before a deletion may still have the line. @type {Set<string>} */
  const deleted = new Set();
  const unread = () => lines.filter((chat) => chat.line > read).length;

  /** @param {Chat[]} more */
  function add(more) {
    const all = new Map([...lines, ...more].map((chat) => [chat.line, chat]));
    lines = [...all.values()]
      .filter((chat) => !deleted.has(chat.line))
      .sort((one, other) => (one.line < other.line ? -1 : 1))
      .slice(-LINES_KEPT);
    if (isOpen) inTab.setItem(storageKey, (read = lines.at(-1)?.line ?? ""));
    update();
  }

  return {
    /** @param {Message} message */
    onMessage(message) {
      if (message.type === "chat") add([message]);
      if (message.type === "chat_deleted" && deleted.add(message.line)) add([]);
      if (message.type === "chat" && message.id === sent?.id) sent?.clear();
      if (message.id === sent?.id || message.type === "welcome") sent = undefined;
    },

    /** A failure is ignored, as each new socket loads the log again. */
    async loadLog() {
      const known = new Set(lines);
      const path = `matches/${matchId}/chat?limit=${LINES_KEPT}`;
      const log = await client.call("GET", path).catch(() => null);
      if (!log) return;
      // Lines may have been deleted while there was no socket.
      lines = lines.filter((chat) => !known.has(chat));
      add(log.lines);
    },

    /** The last line, while it is unread. */
    popup() {
      const last = lines.at(-1);
      const isUnread = last && last.line > read;
      return isUnread && h("p.chat-popup", { role: "status", key: last.line }, chatText(last));
    },

    /** @param {Connection} connection @param {boolean} canSpeak */
    render(connection, canSpeak) {
      /** @param {{ target: HTMLDetailsElement }} event */
      const ontoggle = ({ target }) => {
        isOpen = target.open;
        if (isOpen) target.querySelector("input")?.focus();
        add([]);
      };
      const field = chatInput((text, clear) => {
        sent ??= { id: connection.send({ type: "chat", text }), clear };
      }, connection.link !== "up");
      return h(
        "details.drop.chat",
        { ontoggle },
        el("summary", "Chat", unread() > 0 && ` (${unread()})`),
        el(
          "div.panel",
          transcript(lines, (muted) => (lines = lines.filter((chat) => chat.account !== muted))),
          canSpeak ? field : el("p.quiet", "To chat, play a match or log in first."),
        ),
      );
    },
  };
}
