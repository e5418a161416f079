// What the screen adds on a scout: the shares after a win, and the choice to go home or push on.

import { el, h } from "../../dom.js";
import { nameOf } from "../../match/parts.js";
import { button, hint } from "../../widgets.js";
/** @import { KeyPress } from "../../app.js" */
/** @import { MatchContext } from "../../games.js" */
/** @import { Cockpit } from "./cockpit.js" */
/** @import { Scout } from "./types.js" */

/** Enter means going home only after the choice has been up this long, as the player has been pressing it. */
const ENTER_DELAY_MS = 2000;

/** @param {boolean | undefined} pushesOn */
const choice = (pushesOn) => (pushesOn ? "push on" : "go home");

/** @param {MatchContext} context @param {Cockpit} cockpit */
export function scoutPanel(context, { plan }) {
  const { playback } = context;
  let shownAtMs = Infinity;

  /** @returns {Scout | undefined} */
  function choosing() {
    const { scout } = playback.viewBefore(playback.index);
    const isShown = scout?.phase === "choosing" && playback.position === playback.index;
    shownAtMs = isShown ? Math.min(shownAtMs, performance.now()) : Infinity;
    return isShown ? scout : undefined;
  }

  const ownOutlook = () => choosing()?.hauls.find(({ seat }) => seat === context.viewer)?.outlook;
  const canChoose = () => plan.isOpen && playback.isAtTheEnd && Boolean(ownOutlook());
  /** @param {boolean} push_on */
  const choose = (push_on) => plan.commit({ vehicles: [], push_on });

  return {
    render() {
      const scout = choosing();
      if (!scout) return null;
      /** @param {string} label @param {string} key @param {boolean} pushesOn */
      const option = (label, key, pushesOn) =>
        button([label, hint(key)], () => choose(pushesOn), {
          "aria-pressed": plan.ready && Boolean(plan.orders.push_on) === pushesOn,
        });
      return h(
        "section.panel.choice",
        { role: "status", tabindex: 0 },
        el("h2", `Fight ${scout.fight} of ${scout.fights_max} is won`),
        scout.report.map((text) => el("p", text)),
        ownOutlook() && el("p.quiet", ownOutlook()?.join(" ")),
        [...plan.allies].map(([seat, { push_on }]) =>
          el("p.name", el("bdi", nameOf(context, seat)), ` will ${choice(push_on)}.`),
        ),
        canChoose() && el("div.row", option("Go home", "H", false), option("Push on", "P", true)),
      );
    },

    /** Returns whether it handled the key. @param {KeyPress} press */
    key({ key }) {
      if (!canChoose()) return false;
      const isDue =
        key === "Enter" && !plan.ready && performance.now() > shownAtMs + ENTER_DELAY_MS;
      if (key === "p" || key === "h" || isDue) choose(key === "p");
      return !"adws+=-o".includes(key);
    },

    isChoosing: () => Boolean(choosing()),
  };
}
