// The lobby's chat, who is online, and who has been muted.

import { attempt, client, ensureLogin } from "../app.js";
import { h } from "../dom.js";
import { button, panel } from "../widgets.js";
import { playerLink } from "./ranks.js";
import { speech, transcript } from "./talk.js";
/** @import { Chat } from "../turnpike.js" */

export function company() {
  /** @type {Chat[]} */
  let lines = [];
  /** @type {{ count: number, players: { name: string, in_match: boolean }[] }} */
  let online = { count: 0, players: [] };
  /** @type {{ account: string, name: string }[] | undefined} */
  let muted;

  async function look() {
    [{ lines }, online] = await Promise.all([
      client.call("GET", "chat"),
      client.call("GET", "online"),
    ]);
    if (client.token) muted ??= (await client.call("GET", "account/mutes")).players;
  }

  function lookAfresh() {
    muted = undefined;
    return look();
  }

  /** @param {string} text @param {() => void} clear */
  const say = (text, clear) =>
    attempt(async () => {
      await ensureLogin();
      ({ lines } = await client.call("POST", "chat", { text }));
      clear();
    });

  /** @param {{ account: string, name: string }} player */
  const unmute = ({ account, name }) =>
    button(["Unmute ", h("bdi", {}, name)], () =>
      attempt(() => client.call("DELETE", `account/mutes/${account}`).then(lookAfresh)),
    );

  const render = () =>
    panel(
      "Lobby chat",
      lines.length > 0
        ? transcript(lines, lookAfresh)
        : h("p.quiet", {}, "Nothing has been said yet."),
      speech(say),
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
  return { look, render };
}
