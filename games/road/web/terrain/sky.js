// The sky and the sun, behind the land.

import { clamp } from "../../../widgets.js";
import { SUN_BEARING, turnBetween } from "../common.js";
import { mixed, rgbOf } from "./light.js";
import { pixelOf } from "./raster.js";
/** @import { Pen } from "../render/pen.js" */
/** @import { Raster } from "./raster.js" */

/** As shares of the focal length: the height over which the sky darkens, and the sun's height and radius. */
const [SKY_HEIGHT, SUN_HEIGHT, SUN_RADIUS] = [0.42, 0.15, 0.03];
const SUN = rgbOf("#fff6d8");
/** The sun and its halo, from the outside in: each ring's radius in suns, and its share of the sun's colour. */
const RINGS = [
  [4.4, 0.08],
  [3, 0.18],
  [1.9, 0.36],
  [1, 1],
];
const SHADES = 128;
const RING_SLICES = 48;

/** @param {string[]} colours At the top and at the horizon. @param {number[]} distant The colour of ground too far away to be drawn. */
export function sky(colours, distant) {
  const [top, low] = colours.map(rgbOf);
  const shades = [[0, 0], ...RINGS].map(([, sun]) =>
    Array.from({ length: SHADES + 1 }, (_, shade) =>
      pixelOf(mixed(mixed(low, top, shade / SHADES), SUN, sun)),
    ),
  );
  const ground = pixelOf(distant);
  return (
    /** @type {Raster} */ raster,
    /** @type {Pen} */ { width, horizon, focal, viewpoint },
  ) => {
    const shadeAt = (/** @type {number} */ y) =>
      Math.round(SHADES * clamp((horizon - y) / focal / SKY_HEIGHT, 0, 1));
    raster.clear((y) => (y > horizon ? ground : shades[0][shadeAt(y)]));
    const middle = {
      x: width / 2 - focal * turnBetween(viewpoint.yaw, SUN_BEARING),
      y: horizon - focal * SUN_HEIGHT,
    };
    RINGS.forEach(([suns], ring) => {
      const radius = suns * SUN_RADIUS * focal;
      // In level slices, each of which takes the colour of the sky behind it.
      for (let slice = 0; slice < RING_SLICES; slice++) {
        const [from, to] = [slice, slice + 1].map((nth) => (Math.PI * nth) / RING_SLICES);
        for (const angle of [from, to, -to, -from])
          raster.lineTo(middle.x + radius * Math.sin(angle), middle.y - radius * Math.cos(angle));
        raster.fill(shades[ring + 1][shadeAt(middle.y - radius * Math.cos(from))], Infinity, 0);
      }
    });
  };
}
