// The next start of each event.

import { runAction, client, ensureLogin, go } from "../app.js";
import { el, h } from "../dom.js";
import { iconOf, loadGame } from "../games.js";
import { takeSeat } from "../lobby/start.js";
import { button, icon, panel } from "../widgets.js";
import { dateTime, dotted, timeLeft } from "../words.js";
/** @import { ServedGame } from "../games.js" */
/** @import { Event } from "../protocol.js" */

/** Where there are stakes, the player sees them before they are seated. @param {Event} event */
const enter = ({ name, game }) =>
  runAction(async () => {
    await ensureLogin();
    const { id, code } = await client.call("POST", `schedule/${encodeURIComponent(name)}/match`);
    if (!(await loadGame(game)).hasStakes) await takeSeat(id);
    go(`m/${code}`);
  });

/** @param {ServedGame[]} games @param {Event} event */
function row(games, event) {
  const about = dotted(
    dateTime(event.starts_ms),
    `in ${timeLeft(event.starts_ms - client.now())}`,
    event.league ?? false,
    Boolean(event.round) && `round ${event.round}`,
    event.entrants > 0 && `${event.entrants} entered`,
  );
  const heading = el("strong", event.name, " ", el("span.quiet", event.summary));
  return h(
    "li",
    { key: event.name },
    icon(iconOf(games, event.game)),
    el("div", heading, el("span.quiet", about)),
    button(event.match ? "Entered" : "Enter", () => enter(event), {
      "aria-label": `${event.match ? "Return to" : "Enter"} ${event.name}`,
    }),
  );
}

/** @param {ServedGame[]} games */
export function schedule(games) {
  /** @type {Event[]} */
  let events = [];
  return {
    load: async () => void ({ events } = await client.call("GET", "schedule")),
    render: () =>
      events.length > 0 &&
      panel("Events", el("ul.rows", ...events.map((event) => row(games, event)))),
  };
}
