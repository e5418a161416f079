// The strip along the bottom: what the player should know, and their controls.

import { el, h } from "../../dom.js";
import { waitingText } from "../../match/parts.js";
import { button, hint } from "../../widgets.js";
import { listed, ordinal } from "../../words.js";
import { pedal, wheel } from "./dials.js";
import { driverOf, isDriving, kmh, numberOf } from "./common.js";
import { slideGauge } from "./slide.js";
/** @import { Child } from "../../dom.js" */
/** @import { MatchContext } from "../../games.js" */
/** @import { Cockpit } from "./cockpit.js" */
/** @import { Corner, Vehicle, View } from "./types.js" */

/** @param {Corner} corner */
const limit = ({ speed, distance, is_jump }) =>
  `${kmh(speed)} km/h ${is_jump ? "at the jump " : ""}in ${Math.round(distance / 1000)} m`;

/** @param {MatchContext} context @param {Cockpit} cockpit @param {Vehicle} car */
function status(context, cockpit, car) {
  const { plan, ghosts } = cockpit;
  if (!context.playback.isAtTheEnd || !plan.isOpen) return "";
  if (plan.ready) return plan.isStored ? `Ready. ${waitingText(context)}` : "Sending your orders…";
  const advice = ghosts.endOf(car)?.advice;
  if (advice?.warning) return el("span.alarm", `⚠ ${advice.warning}: ${advice.text}`);
  const parked = cockpit.cars.filter(
    (each) => each.speed === 0 && cockpit.ordersFor(each).throttle === 0,
  );
  if (parked.includes(car))
    return "Push the pedal up. The ghost shows where you will be in a second.";
  if (parked.length > 0)
    return `No gas yet for ${parked.map((each) => numberOf(each.id)).join(", ")}.`;
  const isUnaimed =
    car.guns?.length && cockpit.ordersFor(car).guns?.every((gun) => gun.target === null);
  if (isUnaimed && cockpit.foesOf(car).length > 0)
    return "Your guns have no target. Choose a rival, or press Aim.";
  if (advice) return `Your move. ${advice.text}`;
  const corner = ghosts.endOf(car) && car.too_fast_for;
  return corner ? `Slowing in time: ${limit(corner)}.` : "Your move.";
}

/** @param {MatchContext} context */
function spectatorStatus(context) {
  const { playback, viewer } = context;
  // From the turn on show, so that it gives away nothing that has yet to play.
  const { vehicles } = /** @type {View} */ (playback.viewBefore(playback.index));
  const own = vehicles.filter((each) => each.seat === viewer);
  const finished = own.filter((each) => each.status === "finished");
  const places = finished.map(
    ({ id, place }) => `${own.length > 1 ? `${numberOf(id)} ` : ""}finished ${ordinal(place)}`,
  );
  const state = own.some(({ status }) => status === "escaped" || status === "home")
    ? "safe"
    : "out";
  const out =
    own.length > 0 && !own.some(isDriving) ? `You are ${state}, and can watch the rest.` : "";
  const fate = finished.length > 0 ? `${own.length > 1 ? "Your" : "You"} ${listed(places)}.` : out;
  return `${fate} ${waitingText(context)}`.trim();
}

/**
 * @param {MatchContext} context @param {Cockpit} cockpit
 * @param {{ vehicle: Vehicle, speed: number, slide: number, ground?: string }} shown The car being driven, or else
 *   followed, in mm/s and radians.
 * @param {Child} guns
 */
export function dashboard(context, cockpit, { vehicle, speed, slide, ground }, guns) {
  const { car, plan } = cockpit;
  const ghost = car && context.playback.isAtTheEnd ? cockpit.ghosts.endOf(car) : undefined;
  const gauge = slideGauge(slide, ghost && ghost.slide / 1000, ground);
  const speedometer = el("p.speed", el("strong", String(kmh(speed))), " km/h");
  const words = car ? status(context, cockpit, car) : spectatorStatus(context);
  const line = h("p.status", { role: "status" }, words);
  /** @param {Child[]} parts */
  const strip = (...parts) => el("div.dashboard", line, guns, el("div.console", parts));
  const driver = el("bdi.whose", `${numberOf(vehicle.id)} ${driverOf(context, vehicle)}`);
  if (!car) return strip(el("div.stack", driver, speedometer, gauge));
  const { steer, throttle, handbrake } = cockpit.ordersFor(car);
  const label = !context.playback.isAtTheEnd ? "Skip" : plan.ready ? "Ready ✓" : "Go";
  return strip(
    wheel(steer, (value) => cockpit.set({ steer: value })),
    el(
      "div.stack",
      speedometer,
      gauge,
      button([label, hint("Enter")], () => cockpit.go(), {
        class: ["go game-keys", label === "Go" && "primary"],
      }),
      el(
        "div.pair",
        button(["Handbrake", hint("Space")], () => cockpit.set({ handbrake: !handbrake }), {
          "aria-pressed": Boolean(handbrake),
        }),
        cockpit.cars.length > 1 &&
          button(["Next car", hint("N")], () => cockpit.chooseNext(), { class: "repeats" }),
      ),
    ),
    pedal(throttle, (value) => cockpit.set({ throttle: value })),
  );
}
