// Draws shapes that are given in the world, in metres with z up from the ground, as the camera sees them.

/** @import { Viewpoint } from "../camera.js" */

/** What is nearer to the eye than this is cut off. */
const NEAR = 1;

/** A number from 0 to 1 that looks random, and is always the same for one key. @param {number} a @param {number} b */
export function scatter(a, b, c = 0) {
  let hash = Math.imul(a, 0x9e3779b1) ^ Math.imul(b, 0x85ebca6b) ^ Math.imul(c, 0xc2b2ae35);
  hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d);
  return (Math.imul(hash ^ (hash >>> 13), 0x297a2d39) >>> 8) / 2 ** 24;
}

/** @type {Map<number, string>} */
const shades = new Map();
const mixer = /** @type {OffscreenCanvasRenderingContext2D} */ (
  new OffscreenCanvas(1, 1).getContext("2d")
);

/** In hex, which a canvas reads several times as fast as `hsl()`. @param {number} hue @param {number} saturation @param {number} light */
export function shade(hue, saturation, light) {
  const key = (hue * 128 + saturation) * 128 + Math.round(light);
  let hex = shades.get(key);
  if (!hex) {
    mixer.fillStyle = `hsl(${hue} ${saturation}% ${Math.round(light)}%)`;
    shades.set(key, (hex = mixer.fillStyle));
  }
  return hex;
}

export class Pen {
  /** What stands up, to be drawn from the back to the front. @type {{ distance: number, draw: () => void }[]} */
  #standing = [];
  /** The last point, across, up and ahead of the eye. */
  #across = 0;
  #up = 0;
  #depth = 0;
  #isBegun = false;
  /** @type {Pick<CanvasPath, "moveTo" | "lineTo"> | undefined} */
  #path;

  /** @param {CanvasRenderingContext2D} ctx @param {number} width @param {number} height @param {Viewpoint} viewpoint */
  constructor(ctx, width, height, viewpoint) {
    this.ctx = ctx;
    this.width = width;
    this.height = height;
    this.viewpoint = viewpoint;
    this.focal = Math.min(height, width * 1.3) * 0.95;
    this.cos = Math.cos(viewpoint.yaw);
    this.sin = Math.sin(viewpoint.yaw);
    this.level = Math.cos(viewpoint.tilt);
    this.dip = Math.sin(viewpoint.tilt);
    const back = viewpoint.distance * this.level;
    this.eye = {
      x: viewpoint.x - this.cos * back,
      y: viewpoint.y - this.sin * back,
      z: viewpoint.z + viewpoint.distance * this.dip + 0.5,
    };
    // The subject sits low, which leaves room for the road ahead.
    this.middle = { x: width / 2, y: height * 0.6 };
    this.horizon = this.middle.y - this.focal * Math.tan(viewpoint.tilt);
  }

  /** The same pen, for heights that are not measured from the ground. @returns {Pen} */
  get absolute() {
    return this;
  }

  /** The ground's height. @type {(x: number, y: number) => number} */
  ground() {
    return 0;
  }

  /** The height up to which nearer ground hides a place. @type {(x: number, y: number) => number} */
  hiddenBelow() {
    return 0;
  }

  /** @param {number} x @param {number} y @param {number} z */
  #look(x, y, z) {
    const east = x - this.eye.x;
    const north = y - this.eye.y;
    const rise = z + this.ground(x, y) - this.eye.z;
    const ahead = east * this.cos + north * this.sin;
    this.#across = east * this.sin - north * this.cos;
    this.#up = ahead * this.dip + rise * this.level;
    this.#depth = ahead * this.level - rise * this.dip;
  }

  /**
   * A point on the screen, and the pixels to a metre there. Nothing, if all within `radius` is out of sight.
   * @param {number} x @param {number} y @param {number} z
   */
  spot(x, y, z, radius = 0) {
    this.#look(x, y, z);
    if (this.#depth + radius < NEAR) return;
    const scale = this.focal / Math.max(this.#depth, NEAR);
    const across = this.middle.x + this.#across * scale;
    const down = this.middle.y - this.#up * scale;
    const margin = 1.5 * radius * scale;
    const isAcross = across > -margin && across < this.width + margin;
    if (isAcross && down > -margin && down < this.height + margin)
      return { x: across, y: down, scale };
  }

  /** Adds a polygon to the path. @param {number[]} corners x, y and z of each in turn. @param {Pick<CanvasPath, "moveTo" | "lineTo">} path */
  trace(corners, path = this.ctx) {
    this.#path = path;
    const end = corners.length;
    this.#isBegun = false;
    this.#look(corners[end - 3], corners[end - 2], corners[end - 1]);
    for (let index = 0; index < end; index += 3) {
      const across = this.#across;
      const up = this.#up;
      const depth = this.#depth;
      this.#look(corners[index], corners[index + 1], corners[index + 2]);
      if (depth < NEAR !== this.#depth < NEAR) {
        const share = (NEAR - depth) / (this.#depth - depth);
        this.#visit(across + (this.#across - across) * share, up + (this.#up - up) * share, NEAR);
      }
      if (this.#depth >= NEAR) this.#visit(this.#across, this.#up, this.#depth);
    }
  }

  /** @param {number} across @param {number} up @param {number} depth */
  #visit(across, up, depth) {
    const x = this.middle.x + (across * this.focal) / depth;
    const y = this.middle.y - (up * this.focal) / depth;
    if (this.#isBegun) this.#path?.lineTo(x, y);
    else this.#path?.moveTo(x, y);
    this.#isBegun = true;
  }

  /** @param {string} colour @param {number[][]} polygons @param {CanvasFillRule} [rule] */
  fill(colour, polygons, rule) {
    this.ctx.fillStyle = colour;
    this.ctx.beginPath();
    for (const corners of polygons) this.trace(corners);
    this.ctx.fill(rule ?? "nonzero");
  }

  /** Fills small marks on the ground. @param {string} colour @param {number[][]} polygons */
  paint(colour, polygons) {
    this.fill(colour, polygons);
  }

  /** @param {string} colour @param {number} pixels @param {number[]} corners */
  outline(colour, pixels, corners) {
    Object.assign(this.ctx, { strokeStyle: colour, lineWidth: pixels, lineJoin: "round" });
    this.ctx.beginPath();
    this.trace(corners);
    this.ctx.closePath();
    this.ctx.stroke();
  }

  /** Whether a face shows, if its corners go anticlockwise when it does. @param {number[]} c */
  faces(c) {
    const ax = c[3] - c[0],
      ay = c[4] - c[1],
      az = c[5] - c[2];
    const bx = c[6] - c[0],
      by = c[7] - c[1],
      bz = c[8] - c[2];
    const { x, y, z } = this.eye;
    return (
      (ay * bz - az * by) * (x - c[0]) +
        (az * bx - ax * bz) * (y - c[1]) +
        (ax * by - ay * bx) * (z - c[2] - this.ground(c[0], c[1])) >
      0
    );
  }

  /** Puts something off until `drawStanding`. `top` is its height. @type {(x: number, y: number, draw: () => void, top?: number) => void} */
  stand(x, y, draw) {
    this.#standing.push({ distance: (x - this.eye.x) ** 2 + (y - this.eye.y) ** 2, draw });
  }

  drawStanding() {
    for (const { draw } of this.#standing.sort((one, other) => other.distance - one.distance))
      draw();
  }
}

/** A level circle, or an arc of one. @param {number} x @param {number} y @param {number} z @param {number} radius */
export function circle(x, y, z, radius, { from = 0, sweep = 2 * Math.PI, steps = 12 } = {}) {
  const corners = [];
  for (let step = 0; step <= steps; step++) {
    const angle = from + (sweep * step) / steps;
    corners.push(x + radius * Math.cos(angle), y + radius * Math.sin(angle), z);
  }
  return corners;
}

/** A strip of ground between two points. @param {{ x: number, y: number }} from @param {{ x: number, y: number }} to @param {number} width */
export function strip(from, to, width) {
  const scale = width / 2 / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  const x = (from.y - to.y) * scale;
  const y = (to.x - from.x) * scale;
  // prettier-ignore
  return [from.x - x, from.y - y, 0, to.x - x, to.y - y, 0, to.x + x, to.y + y, 0, from.x + x, from.y + y, 0];
}

/** A point that is so far ahead of a pose, and so far to its left. @param {import("../timeline.js").Pose} pose @param {number} ahead @param {number} left */
export function offset({ x, y, yaw }, ahead, left) {
  const cos = Math.cos(yaw);
  const sin = Math.sin(yaw);
  return { x: x + ahead * cos - left * sin, y: y + ahead * sin + left * cos };
}
