// Draws curved surfaces as flat facets, from the back to the front. A patch of a surface splits into
// four where the camera is near enough to see that it is not flat.

import { scatter } from "../render/pen.js";
import { HAZE_STEPS, hazeAt, lit, mixed } from "./light.js";
import { pixelOf } from "./raster.js";
/** @import { Raster } from "./raster.js" */
/** @import { Pen } from "../render/pen.js" */
/** @import { Relief } from "./relief.js" */

/**
 * @typedef {object} Surface
 * @property {(u: number, v: number) => number[]} point Seen from above, v runs to the left of u.
 * @property {(place: number[], normal: number[], u: number, v: number) => number[]} colour
 * @property {number} finest No patch splits once it is this many metres across.
 * @property {number} widest A patch that is wider than this many pixels splits, even if it is flat.
 * @property {number} behind It is drawn as if it were this many metres further away, and so under other surfaces.
 * @property {boolean} [hasTriangles] Otherwise each patch is one facet.
 */
/** @typedef {{ corners: number[], rgb: number[], pixels: number[], patch: Patch, distance: number, error: number }} Facet `error` is in pixels. */

/** The most pixels by which a facet may stray from its surface, and how many more for each metre away. */
const [ERROR_MAX, ERROR_FOR_DISTANCE] = [2, 0.014];
/** Facets are larger far away, so at this many metres a surface must be twice as far `behind` another. */
const BEHIND_DOUBLES_AT = 100;
/** In pixels. */
const SKIRT_MAX = 6;

export class Patch {
  /** @type {Patch[] | undefined} */
  #quarters;
  /** @type {Facet[] | undefined} */
  #facets;
  /** In metres across the ground. Unlike its radius, it halves with each split, even on a cliff. */
  #breadth;

  /** @param {Surface} surface @param {number} u @param {number} v @param {number} length In u. @param {number} width In v. */
  constructor(surface, u, v, length, width) {
    this.surface = surface;
    this.span = [u, v, length, width];
    const at = (/** @type {number} */ along, /** @type {number} */ left) =>
      surface.point(u + along * length, v + left * width);
    const [a, b, c, d] = (this.corners = [at(0, 0), at(1, 0), at(1, 1), at(0, 1)]);
    const middle = (this.middle = at(0.5, 0.5));
    const gap = (/** @type {number[]} */ one, /** @type {number[]} */ other) =>
      Math.hypot(one[0] - other[0], one[1] - other[1], one[2] - other[2]);
    this.#breadth =
      Math.max(Math.hypot(a[0] - c[0], a[1] - c[1]), Math.hypot(b[0] - d[0], b[1] - d[1])) /
      Math.SQRT2;
    this.radius = Math.max(...this.corners.map((corner) => gap(corner, middle)));
    const halves = [
      [at(0.5, 0), a, b],
      [at(1, 0.5), b, c],
      [at(0.5, 1), c, d],
      [at(0, 0.5), d, a],
      [middle, a, c],
    ];
    this.error = Math.max(...halves.map(([actual, from, to]) => gap(actual, mixed(from, to, 0.5))));
  }

  /** Adds the facets that the camera can see to `seen`. @param {Pen} pen @param {Relief} relief @param {Facet[]} seen */
  gather(pen, relief, seen) {
    const { middle, radius, surface, error } = this;
    if (!pen.spot(middle[0], middle[1], middle[2], radius + error)) return;
    const square = (middle[0] - pen.eye.x) ** 2 + (middle[1] - pen.eye.y) ** 2;
    const distance = Math.sqrt(square);
    const scale =
      pen.focal / Math.max(1, Math.sqrt(square + (middle[2] - pen.eye.z) ** 2) - radius / 2);
    if (
      this.#breadth > surface.finest &&
      (error * scale > ERROR_MAX + ERROR_FOR_DISTANCE * distance ||
        1.4 * radius * scale > surface.widest)
    ) {
      const [u, v, length, width] = this.span;
      this.#quarters ??= [0, 1, 2, 3].map(
        (nth) =>
          new Patch(
            surface,
            u + ((nth % 2) * length) / 2,
            v + ((nth >> 1) * width) / 2,
            length / 2,
            width / 2,
          ),
      );
      for (const quarter of this.#quarters) quarter.gather(pen, relief, seen);
      return;
    }
    for (const facet of (this.#facets ??= this.#cut(relief))) {
      facet.distance = distance;
      facet.error = error * scale;
      if (pen.faces(facet.corners)) seen.push(facet);
    }
  }

  /** @param {Relief} relief @returns {Facet[]} */
  #cut(relief) {
    const [[a, b, c, d], [u, v, length, width], { surface }] = [this.corners, this.span, this];
    const seed = scatter(Math.round(this.middle[0] * 4), Math.round(this.middle[1] * 4));
    const triangles =
      seed < 0.5
        ? [
            [a, b, c],
            [a, c, d],
          ]
        : [
            [a, b, d],
            [b, c, d],
          ];
    return (surface.hasTriangles ? triangles : [this.corners]).map((corners, nth) => {
      const [one, other] = [
        [2, 0],
        [corners.length - 1, 1],
      ].map(([to, from]) => corners[to].map((each, axis) => each - corners[from][axis]));
      const cross = [0, 1, 2].map(
        (axis) =>
          one[(axis + 1) % 3] * other[(axis + 2) % 3] - one[(axis + 2) % 3] * other[(axis + 1) % 3],
      );
      const normal = cross.map((each) => each / (Math.hypot(...cross) || 1));
      const place = [0, 1, 2].map(
        (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / corners.length,
      );
      const grain = 0.975 + 0.05 * scatter(seed * 1e6, nth);
      const colour = surface.colour(place, normal, u + length / 2, v + width / 2);
      const rgb = lit(colour, relief, place, normal).map((each) => each * grain);
      return { corners: corners.flat(), rgb, pixels: [], patch: this, distance: 0, error: 0 };
    });
  }
}

/** @param {Pen} pen One that takes absolute heights. @param {Raster} raster @param {Patch[]} patches @param {Relief} relief @param {number[]} haze */
export function drawMesh(pen, raster, patches, relief, haze) {
  /** @type {Facet[]} */
  const seen = [];
  for (const patch of patches) patch.gather(pen, relief, seen);
  // Numbers sort far faster than objects, so each one holds a facet's distance and then its index.
  const order = new Float64Array(seen.length);
  seen.forEach(
    ({ distance, patch }, index) =>
      (order[index] =
        Math.round(8 * (distance + patch.surface.behind * (1 + distance / BEHIND_DOUBLES_AT))) *
          seen.length +
        index),
  );
  for (const key of order.sort().reverse()) {
    const { corners, rgb, pixels, distance, patch, error } = seen[key % seen.length];
    const step = hazeAt(distance - pen.viewpoint.distance);
    pen.trace(corners, raster);
    // By its far side, so that it never hides what stands on it.
    raster.fill(
      (pixels[step] ??= pixelOf(mixed(rgb, haze, step / HAZE_STEPS))),
      distance + patch.radius,
      Math.min(SKIRT_MAX, 0.5 + error),
    );
  }
  raster.finish();
}
