// All that only a track with hills needs. A level track never loads it.

import { SUN_BEARING, degrees, inMetres } from "../common.js";
import { ghostColour } from "../render/guides.js";
import { circle, offset, strip } from "../render/pen.js";
import { HillPen } from "./hill-pen.js";
import { SUN_RISE, mixed, rgbOf } from "./light.js";
import { drawMesh } from "./mesh.js";
import { Raster } from "./raster.js";
import { Relief } from "./relief.js";
import { sky } from "./sky.js";
import { patchesOf } from "./surfaces.js";
/** @import { Viewpoint } from "../camera.js" */
/** @import { Place } from "../common.js" */
/** @import { Guides } from "../render/guides.js" */
/** @import { Land } from "../render/land.js" */
/** @import { Pen } from "../render/pen.js" */
/** @import { Pose } from "../timeline.js" */
/** @import { Terrain } from "../types.js" */

/** The camera stays this many metres above the ground, at these shares of the way back from its subject. */
const CAMERA_CLEARANCE = 1.2;
const CAMERA_SAMPLES = [0.25, 0.4, 0.55, 0.7, 0.85, 1];
/** The gradient ahead is the steepest over any of these distances, so that a ramp shows. */
const GRADIENT_AHEAD = [5, 10, 15];
/** The ring past which a car has left a scout. */
const EXIT_DASHES = 240;

export class Hills {
  #land;
  #patches;
  #haze;
  #drawSky;
  #edges;
  #exit;
  #shadows;
  #raster = new Raster(1, 1);
  /** The viewpoint that the raster shows. */
  #rastered = "";

  /** @param {Land} land @param {Terrain} terrain @param {{ at: Place, height: number }[]} trees */
  constructor(land, terrain, trees) {
    const { line, climate } = land;
    this.#land = land;
    this.relief = new Relief(land, terrain);
    this.#patches = patchesOf(land, this.relief);
    this.#haze = mixed(rgbOf(climate.hills[0]), rgbOf(climate.sky[1]), 0.3);
    this.#drawSky = sky(climate.sky, mixed(this.#haze, rgbOf(climate.country), 0.3));
    this.#edges = line.flatMap((from, index) => {
      const to = line[(index + 1) % line.length];
      return [-0.915, 0.915].map((share) =>
        strip(offset(from, 0, from.half * share), offset(to, 0, to.half * share), 0.26),
      );
    });
    const exit = (land.scene.exit_radius ?? 0) / 1000;
    this.#exit = Array.from({ length: exit && EXIT_DASHES }, (_, nth) => {
      const at = (/** @type {number} */ turn) =>
        offset({ x: 0, y: 0, yaw: (2 * Math.PI * turn) / EXIT_DASHES }, exit, 0);
      return strip(at(nth), at(nth + 0.6), 2.5);
    });
    this.#shadows = trees.map(({ at, height }) => {
      const corners = [
        [0, height / 4],
        [(-0.6 * height) / SUN_RISE, 0],
        [0, -height / 4],
      ];
      return corners
        .map(([ahead, left]) => offset({ ...at, yaw: SUN_BEARING }, ahead, left))
        .flatMap(({ x, y }) => [x, y, 0]);
    });
  }

  /** Tilts the camera down as far as it must, to be above the ground and to see its subject. @param {Viewpoint} wanted */
  viewpoint(wanted) {
    const z = Math.max(wanted.z, this.relief.height(wanted.x, wanted.y));
    let { tilt } = wanted;
    // Each tilt brings the camera over other ground, so the search is repeated.
    for (const share of [...CAMERA_SAMPLES, 1, 1]) {
      const { x, y } = offset(wanted, -share * wanted.distance * Math.cos(tilt), 0);
      const rise = this.relief.height(x, y) + CAMERA_CLEARANCE * share - z;
      tilt = Math.max(
        tilt,
        Math.asin(Math.max(-1, Math.min(0.99, rise / (share * wanted.distance)))),
      );
    }
    return { ...wanted, z, tilt };
  }

  /** @param {CanvasRenderingContext2D} ctx @param {number} width @param {number} height @param {Viewpoint} viewpoint */
  pen(ctx, width, height, viewpoint) {
    if (this.#raster.size.join() !== [width, height].join())
      this.#raster = new Raster(width, height);
    return new HillPen(ctx, width, height, this.viewpoint(viewpoint), this.relief, this.#raster);
  }

  /** @param {Pen} pen */
  draw(pen) {
    const [land, raster] = [this.#land, this.#raster];
    const view = [...raster.size, ...Object.values(pen.viewpoint)]
      .map((value) => value.toFixed(3))
      .join();
    if (view !== this.#rastered) {
      this.#drawSky(raster, pen);
      drawMesh(pen.absolute, raster, this.#patches, this.relief, this.#haze);
      this.#rastered = view;
    }
    raster.drawOn(pen.ctx);
    land.drawMarkings(pen, this.#edges);
    pen.paint("#6fffb0c0", this.#exit);
    pen.paint("#1a123038", this.#shadows);
  }

  /** @param {Pen} pen @param {Guides["ghosts"]} ghosts */
  drawFlights(pen, ghosts) {
    for (const ghost of ghosts) this.#drawFlight(pen, ghost, ghostColour(ghost));
  }

  /** A ghost's way through the air, with a line down to the ground at intervals. @param {Pen} pen @param {Guides["ghosts"][number]} ghost @param {string} colour */
  #drawFlight(pen, { poses, end }, colour) {
    const inTheTurn = poses
      .filter((_, tick) => tick % 4 === 3)
      .map(({ x, y, lift = 0 }) => [x, y, lift]);
    const points = [
      ...inTheTurn,
      ...(end?.flight ?? []).map((point) => point.map((each) => each / 1000)),
    ];
    points.forEach(([x, y, lift], index) => {
      const before = points[index - 1] ?? points[0];
      if (Math.max(lift, before[2]) < 0.1) return;
      pen.outline(colour, 3, [...before, x, y, lift]);
      pen.outline(`${colour}90`, 1, [x, y, 0, x, y, lift]);
    });
    if (!end?.landing) return;
    const { x, y } = inMetres(end.landing);
    pen.fill(`${colour}38`, [circle(x, y, 0, 2.4, { steps: 20 })]);
    pen.outline(colour, 2, circle(x, y, 0, 2.4, { steps: 20 }));
  }

  /** A car's height in the air, or else its tilt or the gradient ahead of it. @param {Pose} pose */
  reading(pose) {
    const ground = this.relief.height(pose.x, pose.y);
    const [lift, tilt] = [(pose.z ?? 0) - ground, degrees(pose.roll ?? 0)];
    if (tilt > 45) return tilt > 120 ? "On its roof" : `Tilt ${tilt}°`;
    if (lift > 0.15) return `In the air ${lift.toFixed(1)} m`;
    const [percent] = GRADIENT_AHEAD.map((metres) => {
      const { x, y } = offset(pose, metres, 0);
      return Math.round((100 * (this.relief.height(x, y) - ground)) / metres);
    }).sort((one, other) => Math.abs(other) - Math.abs(one));
    return `${percent < 0 ? "↘" : percent > 0 ? "↗" : "→"} ${Math.abs(percent)}% · Tilt ${tilt}°`;
  }
}
