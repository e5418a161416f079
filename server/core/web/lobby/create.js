// The form for a new match.

import { h } from "../dom.js";
import { form, select } from "../widgets.js";
import { title } from "../words.js";
import { start } from "./start.js";
/** @import { Field, Game } from "../games.js" */

/** @type {Field["choices"]} */
const TURN_TIMES = [
  [undefined, "As usual"],
  [10_000, "10 seconds"],
  [30_000, "30 seconds"],
  [120_000, "2 minutes"],
  [3_600_000, "An hour"],
  [86_400_000, "A day"],
  [259_200_000, "Three days"],
];

/** @type {Field["choices"]} */
const AUDIENCES = [
  [false, "Anyone"],
  [true, "By link only"],
];

/** @param {Game[]} games */
export function creator(games) {
  let game = games[0];
  /** @type {Record<string, any>} */
  let chosen = { players: 2 };

  /** What has been chosen and can still be, or else each field's first. @param {Field[]} fields */
  const values = (fields) =>
    Object.fromEntries(
      fields.map(({ key, choices }) => [
        key,
        (choices.find(([each]) => each === chosen[key]) ?? choices[0])[0],
      ]),
    );

  return () => {
    /** @type {Field["choices"]} */
    const counts = Array.from({ length: game.seatsMax + 1 }, (_, count) => [count, String(count)]);
    const fields = [
      ...game.fields(chosen),
      { key: "players", label: "Players", choices: counts },
      { key: "bots", label: "Bots", choices: counts },
      { key: "turn_ms", label: "Time for a turn", choices: TURN_TIMES },
      { key: "unlisted", label: "Who can find it", choices: AUDIENCES },
    ];
    const now = values(fields);
    const { players, bots, turn_ms, unlisted, ...options } = now;
    const request = {
      game: game.name,
      seats: players + bots,
      bots,
      turn_ms,
      private: unlisted,
      options,
    };
    return form(
      "form.fields",
      () => start(request, !game.hasStakes),
      select(
        "Game",
        games.map((each) => [each, title(each.name)]),
        game,
        (next) => {
          [game, chosen] = [next, { players: 2 }];
        },
      ),
      fields.map(({ key, label, choices }) =>
        select(label, choices, now[key], (value) => (chosen[key] = value)),
      ),
      h("button.primary", {}, "Create"),
    );
  };
}
