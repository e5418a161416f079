// The colour of a piece of ground, in low sun or in shadow, and through haze.

import { clamp } from "../../../widgets.js";
import { SUN_BEARING } from "../common.js";
/** @import { Relief } from "./relief.js" */

/** The sun's rise for each metre towards it. */
export const SUN_RISE = 0.3;
const SUN = [Math.cos(SUN_BEARING), Math.sin(SUN_BEARING), SUN_RISE];
/** Shares of red, green and blue. On level ground in the sun they add up to about 1. */
const SKYLIGHT = [0.47, 0.47, 0.64];
const SUNLIGHT = [0.62, 0.54, 0.3];
/** Where the ground is searched for what would shade a place, in metres towards the sun. */
const SHADOW_SAMPLES = [3, 6, 10, 15, 22, 32, 46, 66, 95, 135, 190];
export const HAZE_STEPS = 24;

/** @param {string} hex */
export const rgbOf = (hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));

/** @param {number[]} from @param {number[]} to @param {number} share */
export const mixed = (from, to, share) =>
  from.map((each, index) => each + (to[index] - each) * share);

/** From 0 in shadow to 1 in full sun. @param {Relief} relief @param {number[]} place */
function sunshine(relief, [x, y, z]) {
  let skyline = -1;
  for (const metres of SHADOW_SAMPLES)
    skyline = Math.max(
      skyline,
      (relief.country(x + SUN[0] * metres, y + SUN[1] * metres) - z) / metres,
    );
  return clamp(0.5 + (SUN_RISE - skyline) * 7, 0, 1);
}

/** @param {number[]} rgb @param {Relief} relief @param {number[]} place @param {number[]} normal A unit vector. */
export function lit(rgb, relief, place, normal) {
  const facing = (normal[0] * SUN[0] + normal[1] * SUN[1] + normal[2] * SUN[2]) / SUN_RISE;
  const sun = Math.max(0, facing) * sunshine(relief, place);
  const sky = 0.55 + 0.45 * normal[2] + 0.08 * Math.min(0, facing);
  return rgb.map(
    (each, index) => each * (SKYLIGHT[index] * sky + SUNLIGHT[index] * Math.min(sun, 1.8)),
  );
}

/** From 0 to `HAZE_STEPS`. @param {number} metres */
export const hazeAt = (metres) =>
  Math.floor(HAZE_STEPS * (1 - Math.exp(-Math.max(0, metres) / 620)));
