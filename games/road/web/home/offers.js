// What the tabs of the gang's home share: money in words, and the server's offers as buttons.

import { el, h } from "../../../dom.js";
import { button, panel } from "../../../widgets.js";
/** @import { Child } from "../../../dom.js" */
/** @import { Act } from "../../../lobby/home.js" */
/** @import { Offer } from "../types.js" */

/** @param {number} amount */
export const dollars = (amount) => `$${amount.toLocaleString("en")}`;

/** @param {number} cost */
export const terms = (cost) =>
  cost < 0 ? `you get ${dollars(-cost)}` : `you pay ${dollars(cost)}`;

/** @param {string} text */
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** Asks the player, and then does the deed. @param {Offer} offer @param {string} verb @param {Act} act @param {() => void} [done] */
export function offerButton({ label, effect, cost, deed, barred }, verb, act, done) {
  const question = [`${label}?`, cost !== 0 && `${capital(terms(cost))}.`, effect]
    .filter(Boolean)
    .join(" ");
  const text = cost === 0 ? verb : `${verb}, ${dollars(Math.abs(cost))}`;
  return button(text, () => act(deed, [question, verb], done), { disabled: Boolean(barred) });
}

/** @param {Offer} offer */
export const whyNot = ({ barred }) => barred && el("p.bad", `Not now: ${barred}.`);

/** @param {Offer} offer @param {string} verb @param {Act} act @param {string} [heading] */
export const offerRow = (offer, verb, act, heading = offer.label) =>
  h(
    "li",
    { key: offer.label },
    el("div", el("strong", heading), el("p.quiet", offer.effect), whyNot(offer)),
    offerButton(offer, verb, act),
  );

/** @param {string} heading @param {Child[]} tiles @param {string} none */
export const tilePanel = (heading, tiles, none) =>
  panel(
    heading,
    tiles.length > 0
      ? h("ul.tiles", { class: tiles.length < 4 && "roomy" }, tiles)
      : el("p.quiet", none),
  );
