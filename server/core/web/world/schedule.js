// The next start of each event.

import { runAction, client, ensureLogin, go } from "../app.js";
import { h } from "../dom.js";
import { gameCalled } from "../games.js";
import { button, icon, panel } from "../widgets.js";
import { timeLeft } from "../words.js";

/** @typedef {{ name: string, game: string, options: unknown, starts_ms: number, entrants: number, match: string | null }} Event */

/** Where there are stakes, the player sees them before they are seated. @param {Event} event */
const enter = ({ name, game }) =>
  runAction(async () => {
    await ensureLogin();
    const { id, code } = await client.call("POST", `schedule/${encodeURIComponent(name)}/match`);
    if (!gameCalled(game).hasStakes) await client.call("POST", `matches/${id}/seats`);
    go(`m/${code}`);
  });

/** @param {Event} event */
function row(event) {
  const game = gameCalled(event.game);
  const about = [
    `in ${timeLeft(event.starts_ms - client.now())}`,
    event.entrants > 0 && `${event.entrants} entered`,
  ];
  return h(
    "li",
    { key: event.name },
    icon(game.icon),
    h(
      "div",
      {},
      h("strong", {}, event.name, " ", h("span.quiet", {}, game.summary(event.options))),
      h("span.quiet", {}, about.filter(Boolean).join(" · ")),
    ),
    button(event.match ? "Entered" : "Enter", () => enter(event), {
      "aria-label": `${event.match ? "Return to" : "Enter"} ${event.name}`,
    }),
  );
}

export function schedule() {
  /** @type {Event[]} */
  let events = [];
  return {
    load: async () => void ({ events } = await client.call("GET", "schedule")),
    render: () => events.length > 0 && panel("Events", h("ul.matches", {}, events.map(row))),
  };
}
