// What only a match of raid needs.

import { el } from "../../dom.js";
import { button } from "../../widgets.js";
import { title } from "../../words.js";
import { CLASSES } from "./common.js";
import { STEP_SECONDS, steps } from "./round.js";
import { raidScreen } from "./screen.js";

/** @type {Partial<import("../../games.js").GameModule>} */
export default {
  partyPicker(match, entry, change) {
    /** @type {string[]} */
    const picked = entry?.heroes ?? [];
    const toggle = (/** @type {string} */ name) =>
      change({
        heroes: picked.includes(name) ? picked.filter((each) => each !== name) : [...picked, name],
      });
    const buttons = CLASSES.map((name) =>
      button(title(name), () => toggle(name), { "aria-pressed": picked.includes(name) }),
    );
    const help = el("p.quiet", "Pick heroes, or leave them to be dealt.");
    return match.seats.length > 1 && [help, el("div.row", buttons)];
  },
  turnSeconds: ({ events }) => Math.max(1, steps(events).length) * STEP_SECONDS,
  screen: raidScreen,
  keys: [
    ["1 to 4", "Choose a hero"],
    ["Arrows", "Place them"],
    ["Backspace", "Stand still after all"],
    ["Enter", "End movement, or skip the round that is playing"],
    ["H", "Place your heroes as the solver would"],
    ["R, D", "Ask to begin the level again; decline an ally's request"],
  ],
  resignQuestion: "Resign? Any others take over your heroes.",
};
