// The game's screen, for players, spectators and replays. The built-in page supplies the rest.

import { button, el, h, waitingText } from "../../screen.js";
/** @import { GameModule, MatchContext } from "../../screen.js" */

/** @param {MatchContext} context */
function screen(context) {
  function render() {
    const { sticks } = context.view;
    const isAwaited = context.waiting.includes(context.seat ?? -1);
    const moves = [1, 2, 3].map((take) =>
      button(`Take ${take}`, () => context.order({ take }), {
        disabled: !isAwaited || take > sticks,
      }),
    );
    return el(
      "div.game.narrow",
      h("p.sticks", { "aria-hidden": true }, "|".repeat(sticks)),
      el("p", `Sticks left: ${sticks}`),
      context.seat !== null && el("div.row", moves),
      h("p", { role: "status" }, isAwaited ? "Your move." : waitingText(context)),
    );
  }
  return { render };
}

/** @type {Partial<GameModule>} */
export default { screen };
