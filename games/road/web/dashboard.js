// The strip along the bottom: what the player should know, and their controls.

import { el, h } from "../../dom.js";
import { waitingText } from "../../match/parts.js";
import { button, hint } from "../../widgets.js";
import { ordinal } from "../../words.js";
import { pedal, wheel } from "./dials.js";
import { kmh, numberOf } from "./common.js";
import { slideGauge } from "./slide.js";
/** @import { Child } from "../../dom.js" */
/** @import { MatchContext } from "../../games.js" */
/** @import { Cockpit } from "./cockpit.js" */
/** @import { Corner, Vehicle, View } from "./types.js" */

/** @param {Corner} corner */
const limit = ({ speed, distance }) => `${kmh(speed)} km/h in ${Math.round(distance / 1000)} m`;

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
    return "Your guns have no target. Click a rival to aim.";
  if (advice) return `Your move. ${advice.text}`;
  const corner = ghosts.endOf(car) && car.too_fast_for;
  return corner ? `Slowing in time: ${limit(corner)}.` : "Your move.";
}

/** @param {MatchContext} context */
function spectatorStatus(context) {
  const { vehicles } = /** @type {View} */ (context.playback.latest);
  const own = vehicles.filter((each) => each.seat === context.seat);
  const finished = own.find((each) => each.status === "finished");
  const out = own.length > 0 ? "You are out, and can watch the rest." : "";
  const fate = finished ? `You finished ${ordinal(finished.place)}.` : out;
  return `${fate} ${waitingText(context)}`.trim();
}

/**
 * @param {MatchContext} context @param {Cockpit} cockpit
 * @param {{ id: number, speed: number, slide: number }} shown The car being shown, in mm/s and radians.
 */
export function dashboard(context, cockpit, { id, speed, slide }) {
  const { car, plan } = cockpit;
  const ghost =
    car?.id === id && context.playback.isAtTheEnd ? cockpit.ghosts.endOf(car) : undefined;
  const gauge = slideGauge(slide, ghost && ghost.slide / 1000);
  const speedometer = el("p.speed", el("strong", String(kmh(speed))), " km/h");
  const words = car ? status(context, cockpit, car) : spectatorStatus(context);
  const line = h("p.status", { role: "status" }, words);
  /** @param {Child[]} parts */
  const strip = (...parts) => el("div.dashboard", line, el("div.console", parts));
  if (!car) return strip(el("div.stack", speedometer, gauge));
  const { steer, throttle, handbrake } = cockpit.ordersFor(car);
  const label = !context.playback.isAtTheEnd ? "Skip" : plan.ready ? "Ready ✓" : "Go";
  return strip(
    wheel(steer, (value) => cockpit.set({ steer: value })),
    el(
      "div.stack",
      speedometer,
      gauge,
      button([label, hint("Enter")], () => cockpit.go(), {
        class: ["go", label === "Go" && "primary"],
      }),
      button(["Handbrake", hint("Space")], () => cockpit.set({ handbrake: !handbrake }), {
        "aria-pressed": Boolean(handbrake),
      }),
      cockpit.cars.length > 1 && button(["Next car", hint("N")], () => cockpit.chooseNext()),
    ),
    pedal(throttle, (value) => cockpit.set({ throttle: value })),
  );
}
