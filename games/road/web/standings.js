// Who is where: during a match, and at its end.

import { el, h } from "../../dom.js";
import { nameOf } from "../../match/parts.js";
import { button, tableRow } from "../../widgets.js";
import { ordinal, stopwatch } from "../../words.js";
import { hueOf, isDriving, plates } from "./common.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { LineOver } from "../../protocol.js" */
/** @import { Vehicle, View } from "./types.js" */

/** @param {Vehicle[]} vehicles */
const ranked = (vehicles) => vehicles.toSorted((one, other) => one.place - other.place);

/** @param {Vehicle[]} vehicles */
function painter(vehicles) {
  const words = plates(vehicles);
  return (/** @type {Vehicle} */ vehicle) =>
    h("span.plate", { "--hue": hueOf(vehicle) }, words(vehicle));
}

/** @param {MatchContext} context @param {Vehicle[]} vehicles @param {number} subject @param {(vehicle: Vehicle) => void} follow */
export function standings(context, vehicles, subject, follow) {
  const plate = painter(vehicles);
  /** @param {Vehicle} vehicle */
  const row = (vehicle) => {
    const note = isDriving(vehicle)
      ? vehicle.seat !== context.seat && context.waiting.includes(vehicle.seat) && "thinking"
      : vehicle.status;
    const words = [
      el("b", vehicle.place),
      plate(vehicle),
      el("bdi", nameOf(context, vehicle.seat)),
      el("small", note),
    ];
    const choice = button(words, () => follow(vehicle), { "aria-pressed": vehicle.id === subject });
    return el("li", choice);
  };
  const rows = ranked(vehicles).map(row);
  return h("ol.glass.standings", { "aria-label": "Standings. Choose a car to follow it" }, rows);
}

/** @param {MatchContext} context @param {LineOver} over @param {number | null} seat */
export function results(context, { outcome, ending }, seat) {
  const { vehicles } = /** @type {View} */ (context.playback.latest);
  const plate = painter(vehicles);
  const isArmed = context.scene.mode !== "race";
  const own = outcome.standings.find((each) => each.seat === seat);
  const verdict =
    own &&
    outcome.standings.some((each) => each.won) &&
    (own.won ? "You won!" : `You came ${ordinal(own.place)}.`);
  /** @param {Vehicle} vehicle */
  const hasWon = ({ seat }) => outcome.standings.some((each) => each.seat === seat && each.won);
  /** @param {Vehicle} vehicle */
  const fate = (vehicle) =>
    !isDriving(vehicle) ? vehicle.status : hasWon(vehicle) ? "won" : "still going";
  /** @param {Vehicle} vehicle */
  const row = (vehicle) =>
    tableRow("td", [
      ordinal(vehicle.place),
      [plate(vehicle), " ", el("bdi", nameOf(context, vehicle.seat))],
      vehicle.finish_ms ? stopwatch(vehicle.finish_ms) : fate(vehicle),
      isArmed ? vehicle.points : vehicle.best_lap_ms && stopwatch(vehicle.best_lap_ms),
    ]);
  const headings = tableRow("th", ["Place", "Driver", "Result", isArmed ? "Points" : "Best lap"]);
  const rows = ranked(vehicles).map(row);
  return [
    el("h2", verdict || ending),
    h("div.results", { tabindex: 0 }, el("table", headings, rows)),
  ];
}
