// Raid's home: the levels, and the symbols that the player has met.

import { el } from "../../dom.js";
import { homeScreen } from "../../lobby/home.js";
import { start } from "../../lobby/start.js";
import { button, panel } from "../../widgets.js";
import { glyph } from "./common.js";
/** @import { Progress } from "./types.js" */

/** @param {Progress} first */
export const levelsScreen = (first) =>
  homeScreen("raid", "Levels", first, ({ levels, meanings }, act) => {
    const play = (/** @type {string} */ level, /** @type {number} */ bots) => () =>
      start({ game: "raid", seats: 1 + bots, bots, options: { level } });
    const next = levels.find((each) => !each.cleared);
    const tiles = levels.map((each, index) =>
      el(
        "li.tile",
        el("h2", el("span.special", `${index + 1}`), each.name),
        each.cleared
          ? el("p.good", `✓ Won in round ${each.best_rounds}`)
          : el("p.quiet", "Not won yet"),
        el(
          "div.row",
          button("Play", play(each.level, 0), {
            class: each === next && "primary",
            "aria-description": each.name,
          }),
          button("With a bot", play(each.level, 1), { "aria-description": each.name }),
        ),
      ),
    );
    const forget = button("Forget them", () =>
      act({ do: "forget_symbols" }, [
        "Forget what the symbols mean, to puzzle them out again?",
        "Forget",
      ]),
    );
    const known = meanings.map(({ symbol, meaning }) =>
      el("p", el("strong.special", glyph(symbol)), " ", meaning),
    );
    return {
      hasProgress: levels.some((each) => each.cleared),
      body: [
        el("ul.tiles", tiles),
        known.length > 0 && panel("Symbols that you have met", known, el("div", forget)),
      ],
    };
  });
