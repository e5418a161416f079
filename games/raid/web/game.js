import { el } from "../../dom.js";
import { homeScreen } from "../../lobby/home.js";
import { start } from "../../lobby/start.js";
import { button, panel } from "../../widgets.js";
import { title } from "../../words.js";
import { STEP_SECONDS, steps } from "./round.js";
import { CLASSES, glyph } from "./common.js";
import { raidScreen } from "./screen.js";
/** @import { Progress } from "./types.js" */

/** @param {Progress} first */
const levelsScreen = (first) =>
  homeScreen("raid", "Levels", first, ({ levels, meanings }, act) => {
    const play = (/** @type {string} */ level, /** @type {number} */ bots) => () =>
      start({ game: "raid", seats: 1 + bots, bots, options: { level } });
    const next = levels.find((each) => !each.cleared);
    const tiles = levels.map((each, index) =>
      el(
        "li.tile",
        el("h3", el("span.special", `${index + 1}`), each.name),
        each.cleared
          ? el("p.good", `✓ Won in round ${each.best_rounds}`)
          : el("p.quiet", "Not won yet"),
        el(
          "div.row",
          button("Play", play(each.level, 0), { class: each === next && "primary" }),
          button("With a bot", play(each.level, 1)),
        ),
      ),
    );
    const forget = button("Forget them", () =>
      act({ do: "forget_symbols" }, "Forget what the symbols mean, to puzzle them out again?"),
    );
    const known = meanings.map(({ symbol, meaning }) =>
      el("p", el("strong.special", glyph(symbol)), " ", meaning),
    );
    return {
      body: [
        el("ul.tiles", tiles),
        known.length > 0 && panel("Symbols that you have met", known, el("div", forget)),
      ],
    };
  });

/** @type {import("../../games.js").GameModule} */
export default {
  icon: "M2 2h6v6H2zm14 0h6v6h-6zM2 16h6v6H2zm14 0h6v6h-6zM12 7l5 5-5 5-5-5z",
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
  home: { name: "Levels", open: levelsScreen },
  turnSeconds: ({ events }) => Math.max(1, steps(events).length) * STEP_SECONDS,
  screen: raidScreen,
  keys: [
    ["1 to 4", "Choose a hero"],
    ["Arrows", "Place them"],
    ["Backspace", "Stand still after all"],
    ["Enter", "End movement, or skip the round that is playing"],
    ["H", "Place your heroes as the solver would"],
    ["R", "Ask to begin the level again"],
  ],
  resignQuestion: "Resign? Any others take over your heroes.",
};
