// The small map in the corner. North is up.

import { clamp } from "../../../widgets.js";
import { hueOf } from "../common.js";
import { shade } from "./pen.js";
/** @import { Placed } from "./guides.js" */
/** @import { Land } from "./land.js" */
/** @import { Pen } from "./pen.js" */

/** A phone on its side has a lower view than this, and its wheel is in that corner. */
const HEIGHT_MIN = 380;

/** @param {Land} land */
export function minimap({ bounds, loops, scene }) {
  const walls = new Path2D(
    loops.map((loop) => `M${loop.map(({ x, y }) => `${x} ${y}`)}z`).join(""),
  );
  const exit = new Path2D();
  exit.arc(0, 0, (scene.exit_radius ?? 0) / 1000, 0, 7);
  /** @param {Pen} pen @param {Placed[]} cars @param {number} subject */
  return ({ ctx, width, height }, cars, subject) => {
    if (height < HEIGHT_MIN && width > 1.5 * height) return;
    const scale = clamp(width / 7, 84, 170) / Math.max(bounds.width, bounds.height);
    ctx.save();
    ctx.translate(14, height - 14);
    ctx.scale(scale, -scale);
    ctx.translate(bounds.width / 2 - bounds.x, bounds.height / 2 - bounds.y);
    Object.assign(ctx, { fillStyle: "#101218a0", strokeStyle: "#ffffffb0", lineWidth: 1 / scale });
    ctx.fill(walls, "evenodd");
    ctx.stroke(walls);
    ctx.stroke(exit);
    for (const { vehicle, pose } of [...cars, cars[subject]]) {
      const side = (vehicle.id === subject ? 9 : 5) / scale;
      ctx.fillStyle = shade(hueOf(vehicle), 85, 62);
      ctx.fillRect(pose.x - side / 2, pose.y - side / 2, side, side);
      if (vehicle.id === subject) ctx.strokeRect(pose.x - side / 2, pose.y - side / 2, side, side);
    }
    ctx.restore();
  };
}
