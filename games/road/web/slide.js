// The gauge of a slide: the angle between where a car points and where it is going.

import { el, h } from "../../dom.js";
import { clamp } from "../../widgets.js";
import { TICKS, degrees } from "./common.js";
/** @import { Vehicle } from "./types.js" */
/** @import { Timeline } from "./timeline.js" */

/** Slower than this, in m/s, a car that goes sideways is only turning round. */
const SPEED_MIN = 6;
/** The angle at either end of the gauge: 60°. */
const FULL_SCALE = Math.PI / 3;

/** How far to the right of its path a car's nose points now, in radians. @param {Timeline} timeline @param {Vehicle} vehicle */
export function slideOf(timeline, vehicle) {
  const [now, before] = [timeline.pose(vehicle), timeline.pose(vehicle, timeline.now - 1)];
  const [east, north] = timeline.playback.isAtTheEnd
    ? vehicle.velocity.map((each) => each / 1000)
    : [(now.x - before.x) * TICKS, (now.y - before.y) * TICKS];
  const [cos, sin] = [Math.cos(now.yaw), Math.sin(now.yaw)];
  const [ahead, left] = [east * cos + north * sin, north * cos - east * sin];
  // Reversing is no slide.
  return Math.hypot(Math.max(0, ahead), left) < SPEED_MIN ? 0 : Math.atan2(left, ahead);
}

/** @param {number} now @param {number | undefined} next Where the ghost would take it. @param {string} [ground] A word on the slope. */
export function slideGauge(now, next, ground) {
  const needle = (/** @type {string} */ tag, /** @type {number} */ angle) =>
    h(tag, { "--value": clamp(angle / FULL_SCALE, -1, 1) });
  return el(
    "div.slide",
    el("div", next !== undefined && needle("i.ghost", next), needle("i", now)),
    `Slide ${degrees(now)}°${next === undefined ? "" : ` → ${degrees(next)}°`}`,
    ground && el("p", ground),
  );
}
