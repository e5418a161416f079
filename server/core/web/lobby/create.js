// The form for a new match, whose fields the server gives.

import { el } from "../dom.js";
import { form, select } from "../widgets.js";
import { title } from "../words.js";
import { start } from "./start.js";
/** @import { ServedGame } from "../games.js" */
/** @import { Field } from "../protocol.js" */

/** @param {unknown} one @param {unknown} other */
const isSame = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/**
 * Renders the fields that apply, and returns their values too. A null value is left out.
 * @param {Field[]} fields @param {Map<string, unknown>} chosen By key. It outlives a change of fields.
 */
function fieldset(fields, chosen) {
  /** @type {Record<string, any>} */
  const values = {};
  const controls = fields.map(({ key, label, values: offered, default: first, when = {} }) => {
    const applies = Object.entries(when).every(([other, wanted]) =>
      wanted.some((each) => isSame(each, values[other])),
    );
    if (!applies) return null;
    const { value } =
      offered.find((each) => chosen.has(key) && isSame(each.value, chosen.get(key))) ??
      offered[first];
    if (value !== null) values[key] = value;
    return select(
      label,
      offered.map((each) => [each.value, each.label]),
      value,
      (next) => chosen.set(key, next),
    );
  });
  return { values, controls };
}

/** @param {ServedGame[]} games */
export function newMatchForm(games) {
  let [game, chosenOptions, chosenSettings] = [games[0], new Map(), new Map()];
  return () => {
    const options = fieldset(game.info.form.options, chosenOptions);
    const settings = fieldset(game.info.form.settings, chosenSettings);
    const { players, ...rest } = settings.values;
    const seats = players + rest.bots;
    const request = { ...rest, game: game.name, seats, options: options.values };
    return form(
      "form.fields",
      () => start(request, !game.hasStakes),
      select(
        "Game",
        games.map((each) => [each, title(each.name)]),
        game,
        (next) => ([game, chosenOptions, chosenSettings] = [next, new Map(), new Map()]),
      ),
      options.controls,
      settings.controls,
      el("button.primary", "Create"),
    );
  };
}
