// A game that has no screen of its own.

import { plainScreen } from "./screen.js";
/** @import { Game, Seats } from "../games.js" */

/** @param {string} name @param {Seats} [seats] Only the lobby needs them. @returns {Game} */
export function plainGame(name, { min_seats, max_seats } = { min_seats: 1, max_seats: 1 }) {
  const seats = Math.max(min_seats, Math.min(2, max_seats));
  return {
    name,
    about: "It has no screen here, so it shows its view and takes its orders as JSON.",
    icon: "M3 3h6v3H6v12h3v3H3zm12 0h6v18h-6v-3h3V6h-3zM10 10h4v4h-4z",
    quick: { label: seats > 1 ? "Play against bots" : "Play", request: { seats, bots: seats - 1 } },
    seatsMax: max_seats,
    fields: () => [],
    summary: () => "",
    party: (announced) => JSON.stringify(announced),
    seconds: () => 0.4,
    notable: () => undefined,
    screen: plainScreen,
    keys: [["Enter", "Send the orders"]],
    resignQuestion: "Resign from this match for good?",
  };
}
