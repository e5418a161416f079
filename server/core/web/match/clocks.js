// Each seat's own clock, in a game that has them.

import { el, h } from "../dom.js";
import { timeLeft } from "../words.js";
import { nameOf } from "./parts.js";
/** @import { MatchContext } from "../games.js" */
/** @import { SeatClock } from "../protocol.js" */

const HURRY_MS = 10_000;

/** The clocks as they stand after some time. @param {SeatClock[]} clocks @param {number} ms */
export const clocksAfter = (clocks, ms) =>
  clocks.map(({ ms_left, running }) => ({ ms_left: ms_left - (running ? ms : 0), running }));

/** @param {MatchContext} context @param {SeatClock[]} clocks */
export function clocksRow(context, clocks) {
  const items = clocks.map(({ ms_left, running }, seat) =>
    h(
      "li",
      { class: [running && "running", running && ms_left < HURRY_MS && "late"] },
      el("bdi", nameOf(context, seat)),
      seat === context.viewer && " (you)",
      h("b", { role: "timer" }, timeLeft(ms_left)),
      running && el("span.spoken", "running"),
    ),
  );
  return clocks.length > 0 && h("section", { "aria-label": "Clocks" }, el("ul.clocks", items));
}
