// The lobby's chat, who is online, and who has been muted.

import { runAction, client, ensureLogin, link } from "../app.js";
import { el, h } from "../dom.js";
import { button, panel } from "../widgets.js";
import { chatInput, transcript } from "./chat-widgets.js";
/** @import { Chat, Online, Player } from "../protocol.js" */

/** @param {string} name */
export const playerLink = (name) => link(`?player=${encodeURIComponent(name)}`, el("bdi", name));

/** @param {Online["players"][number]} player */
const onlinePlayer = ({ name, in_match }) =>
  el("li", playerLink(name), in_match && el("span.quiet", " in a match"));

export function lobbyChat() {
  /** @type {Chat[]} */
  let lines = [];
  /** Unset until it has loaded. @type {Online | undefined} */
  let online;
  /** @type {Player[] | undefined} */
  let muted;

  async function load() {
    [{ lines }, online] = await Promise.all([
      client.call("GET", "chat"),
      client.call("GET", "online"),
    ]);
    if (client.token) muted ??= (await client.call("GET", "account/mutes")).players;
  }

  function reload() {
    muted = undefined;
    return load();
  }

  /** @param {string} text @param {() => void} clear */
  const say = (text, clear) =>
    runAction(async () => {
      await ensureLogin();
      ({ lines } = await client.call("POST", "chat", { text }));
      clear();
    });

  /** @param {Player} player */
  const unmute = ({ account, name }) =>
    button(["Unmute ", el("bdi", name)], () =>
      runAction(() => client.call("DELETE", `account/mutes/${account}`).then(reload)),
    );

  const render = () =>
    panel(
      "Lobby chat",
      lines.length > 0
        ? transcript(lines, reload)
        : el("p.quiet", online ? "Nothing has been said yet." : "Loading…"),
      chatInput(say),
      online &&
        h(
          "details.aside",
          { key: "online" },
          el("summary", `${online.count} online`),
          el("ul.row", online.players.map(onlinePlayer)),
        ),
      muted?.[0] &&
        h(
          "details.aside",
          { key: "muted" },
          el("summary", `${muted.length} muted`),
          el("div.row", muted.map(unmute)),
        ),
    );
  return { load, render };
}
