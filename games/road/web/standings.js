// Who is where: during a match, and at its end.

import { el, h } from "../../dom.js";
import { button, tableRow } from "../../widgets.js";
import { ordinal, stopwatch } from "../../words.js";
import { driverOf, hueOf, isDriving, plates } from "./common.js";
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

/** A car's own place, until the end. It is then its seat's, as in the result. @param {MatchContext} context @param {Vehicle} vehicle */
function placeOf({ match, playback }, { seat, place }) {
  const standings =
    playback.isAtTheEnd && match.options.mode !== "scout" && match.outcome?.standings;
  return standings ? (standings.find((each) => each.seat === seat)?.place ?? 0) : place;
}

/** A match that the host ended ranks nobody. @param {number} place */
const placeText = (place) => (place ? ordinal(place) : "–");

/** @param {MatchContext} context @param {Vehicle[]} vehicles @param {number} subject @param {(vehicle: Vehicle) => void} follow @param {boolean} isWide */
export function standings(context, vehicles, subject, follow, isWide) {
  const plate = painter(vehicles);
  const own = ranked(vehicles).filter((each) => each.seat === context.viewer);
  /** The row that is always in sight. */
  const pinned = own.find((each) => each.id === subject) ?? own[0] ?? vehicles[subject];
  /** @param {Vehicle} vehicle */
  const row = (vehicle) => {
    const note = isDriving(vehicle)
      ? vehicle.is_fleeing
        ? "running"
        : vehicle.seat !== context.viewer && context.waiting.includes(vehicle.seat) && "thinking"
      : vehicle.status;
    const words = [
      !context.scene.exit_radius && el("b", placeOf(context, vehicle) || "–"),
      plate(vehicle),
      el("bdi", driverOf(context, vehicle)),
      el("small", note),
    ];
    const choice = button(words, () => follow(vehicle), { "aria-pressed": vehicle.id === subject });
    return h("li", { class: vehicle === pinned && "pinned" }, choice);
  };
  const rows = ranked(vehicles)
    .sort((one, other) => placeOf(context, one) - placeOf(context, other))
    .map(row);
  const list = h("ol", { "aria-label": "Standings. Choose a car to follow it" }, rows);
  if (isWide) return el("div.glass.standings", list);
  const name = own.length > 0 ? "You" : driverOf(context, pinned);
  const summary = el(
    "summary",
    !context.scene.exit_radius && el("b", placeText(placeOf(context, pinned))),
    plate(pinned),
    el("bdi", name),
  );
  return el("details.glass.standings", summary, list);
}

/** A place is a seat's, as in the outcome, and so all of a seat's cars share it. @param {MatchContext} context @param {LineOver} over */
export function results(context, { outcome, ending }) {
  const { vehicles, scout } = /** @type {View} */ (context.playback.latest);
  if (scout) return [el("h2", ending), scout.report.map((text) => el("p.quiet", text))];
  const plate = painter(vehicles);
  const isArmed = context.scene.mode !== "race";
  const standingOf = (/** @type {number | null} */ seat) =>
    outcome.standings.find((each) => each.seat === seat);
  const rank = (/** @type {Vehicle} */ { seat }) => standingOf(seat)?.place ?? 0;
  const own = standingOf(context.viewer);
  const verdict =
    own &&
    outcome.standings.some((each) => each.won) &&
    (own.won ? "You won!" : `You came ${ordinal(own.place)}.`);
  /** @param {Vehicle} vehicle */
  const fate = (vehicle) =>
    !isDriving(vehicle) ? vehicle.status : standingOf(vehicle.seat)?.won ? "won" : "still going";
  /** @param {Vehicle} vehicle */
  const cells = (vehicle) =>
    [
      placeText(rank(vehicle)),
      [plate(vehicle), " ", el("bdi", driverOf(context, vehicle))],
      vehicle.finish_ms ? stopwatch(vehicle.finish_ms) : fate(vehicle),
      isArmed ? vehicle.points : vehicle.best_lap_ms && stopwatch(vehicle.best_lap_ms),
    ].map((cell) => el("td", cell));
  const pinned = ranked(vehicles).find((each) => each.seat === context.viewer);
  /** @param {Vehicle} vehicle */
  const row = (vehicle) => h("tr", { class: vehicle === pinned && "pinned" }, cells(vehicle));
  const headings = tableRow("th", ["Place", "Driver", "Result", isArmed ? "Points" : "Best lap"]);
  const rows = ranked(vehicles)
    .sort((one, other) => rank(one) - rank(other))
    .map(row);
  return [
    el("h2", verdict || ending),
    h("div.results", { tabindex: 0 }, el("table", headings, rows)),
  ];
}
