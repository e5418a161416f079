// The strip along the bottom: what the player should know, and their controls.

import { h } from "../dom.js";
import { awaited } from "../match/parts.js";
import { button, hint } from "../widgets.js";
import { ordinal } from "../words.js";
import { pedal, wheel } from "./dials.js";
import { kmh, numberOf } from "./shapes.js";
/** @import { Table } from "../games.js" */
/** @import { Cockpit } from "./cockpit.js" */
/** @import { Corner, Ending, Vehicle, View } from "./shapes.js" */

/** @param {Corner} corner */
const limit = ({ speed, distance }) => `${kmh(speed)} km/h in ${Math.round(distance / 1000)} m`;

/** A word for the ghost, and a sentence. @param {Ending | undefined} ghost */
export function warning(ghost) {
  if (ghost?.wall_side) {
    const away = ghost.wall_side === "left" ? "right" : "left";
    const advice = ghost.too_fast_for ? `brake, and steer ${away}` : `steer ${away}, or slow down`;
    return { word: "Wall", sentence: `${ghost.hits_wall ? "Wall" : "Wall next turn"}: ${advice}.` };
  }
  if (ghost?.hits_wall)
    return { word: "Wall", sentence: "Wall: steer round it, or back out with the brake." };
  if (ghost?.too_fast_for)
    return { word: "Too fast", sentence: `Too fast for the corner: ${limit(ghost.too_fast_for)}.` };
}

/** @param {Table} table @param {Cockpit} cockpit @param {Vehicle} car */
function status(table, cockpit, car) {
  const { plan, ghosts } = cockpit;
  if (!table.story.isAtTheEnd || !plan.isOpen) return "";
  if (plan.ready) return plan.isStored ? `Ready. ${awaited(table)}` : "Sending your orders…";
  const danger = warning(ghosts.preview?.ghosts.find((each) => each.id === car.id));
  if (danger) return h("span.alarm", {}, "⚠ ", danger.sentence);
  if (car.too_fast_for) return `Slowing in time: ${limit(car.too_fast_for)}.`;
  const parked = cockpit.cars.filter(
    (each) => each.speed === 0 && cockpit.station(each).throttle === 0,
  );
  if (parked.includes(car))
    return "Push the pedal up. The ghost shows where you will be in a second.";
  if (parked.length > 0)
    return `No gas yet for ${parked.map((each) => numberOf(each.id)).join(", ")}.`;
  const isUnaimed =
    car.guns?.length && cockpit.station(car).guns?.every((gun) => gun.target === null);
  return isUnaimed && cockpit.foesOf(car).length > 0
    ? "Your guns have no target. Click a rival to aim."
    : "Your move.";
}

/** @param {Table} table */
function bystanding(table) {
  const own = /** @type {View} */ (table.story.latest).vehicles.filter(
    (each) => each.seat === table.seat,
  );
  const finished = own.find((each) => each.status === "finished");
  const fate = finished
    ? `You finished ${ordinal(finished.place)}.`
    : own.length > 0
      ? "You are out, and can watch the rest."
      : "";
  return `${fate} ${awaited(table)}`.trim();
}

/** @param {Table} table @param {Cockpit} cockpit @param {number} speed Of the car on show, in mm/s. */
export function dashboard(table, cockpit, speed) {
  const { car, plan } = cockpit;
  const speedometer = h("p.speed", {}, h("strong", {}, String(kmh(speed))), " km/h");
  const line = h(
    "p.status",
    { role: "status" },
    car ? status(table, cockpit, car) : bystanding(table),
  );
  if (!car) return h("div.dashboard", {}, line, h("div.console", {}, speedometer));
  const { steer, throttle, handbrake } = cockpit.station(car);
  const label = !table.story.isAtTheEnd ? "Skip" : plan.ready ? "Ready ✓" : "Go";
  return h(
    "div.dashboard",
    {},
    line,
    h(
      "div.console",
      {},
      wheel(steer, (value) => cockpit.set({ steer: value })),
      h(
        "div.stack",
        {},
        speedometer,
        button([label, hint("Enter")], () => cockpit.go(), {
          class: ["go", label === "Go" && "primary"],
        }),
        button(["Handbrake", hint("Space")], () => cockpit.set({ handbrake: !handbrake }), {
          "aria-pressed": Boolean(handbrake),
        }),
        cockpit.cars.length > 1 && button(["Next car", hint("N")], () => cockpit.chooseNext()),
      ),
      pedal(throttle, (value) => cockpit.set({ throttle: value })),
    ),
  );
}
