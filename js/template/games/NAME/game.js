// The game's screen. The server's page supplies `screen.js`, and all that is around this.

import { button, el, waitingText } from "../../screen.js";
/** @import { MatchContext } from "../../screen.js" */

/** @param {MatchContext} context */
const screen = (context) => ({
  render() {
    const [{ sticks }, isAwaited] = [context.view, context.waiting.includes(context.seat ?? -1)];
    const take = (/** @type {number} */ take) =>
      button(`Take ${take}`, () => context.order({ take }), {
        disabled: !isAwaited || take > sticks,
      });
    return el(
      "div.narrow.stack",
      el("h2", `Sticks left: ${sticks}`),
      context.seat !== null && el("div.row", [1, 2, 3].map(take)),
      el("p", isAwaited ? "Your move." : waitingText(context)),
    );
  },
});

export default { screen };
