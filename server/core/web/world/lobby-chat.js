// The lobby's chat, who is online, and who has been muted.

import { runAction, client, ensureLogin } from "../app.js";
import { h } from "../dom.js";
import { button, panel } from "../widgets.js";
import { playerLink } from "./ranks.js";
import { chatInput, transcript } from "./chat-widgets.js";
/** @import { Chat, Online, Player } from "../protocol.js" */

export function lobbyChat() {
  /** @type {Chat[]} */
  let lines = [];
  /** @type {Online} */
  let online = { count: 0, players: [] };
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
    button(["Unmute ", h("bdi", {}, name)], () =>
      runAction(() => client.call("DELETE", `account/mutes/${account}`).then(reload)),
    );

  const render = () =>
    panel(
      "Lobby chat",
      lines.length > 0 ? transcript(lines, reload) : h("p.quiet", {}, "Nothing has been said yet."),
      chatInput(say),
      h(
        "details.aside",
        { key: "online" },
        h("summary", {}, `${online.count} online`),
        h(
          "ul.row",
          {},
          online.players.map((each) =>
            h("li", {}, playerLink(each.name), each.in_match && h("span.quiet", {}, " in a match")),
          ),
        ),
      ),
      muted?.[0] &&
        h(
          "details.aside",
          { key: "muted" },
          h("summary", {}, `${muted.length} muted`),
          h("div.row", {}, muted.map(unmute)),
        ),
    );
  return { load, render };
}
