// The ground's height as the rules have it, in metres. It must agree with `types/src/height_map.rs`.

/** @import { Landform, Terrain } from "../types.js" */
/** @import { Land } from "../render/land.js" */

/** @typedef {{ x: number, y: number, cos: number, sin: number, length: number, width: number, height: number }} Shape */
/** @typedef {{ along: number, across: number }} Spot In points of the centre line, and in metres to its left. */

export const RAMP_FALL = 0.6;
const RAMP_CURVE = 0.5;
/** The side of the squares by which hills are looked up. */
const CELL = 24;

/** @param {Landform} landform @returns {Shape} */
const shapeOf = ({ x, y, yaw, size, height }) => ({
  x: x / 1000,
  y: y / 1000,
  cos: Math.cos(yaw / 1000),
  sin: Math.sin(yaw / 1000),
  length: size[0] / 1000,
  width: size[1] / 1000,
  height: height / 1000,
});

/** A ramp's height at a distance from its foot. It is negative beyond either end. @param {Shape} ramp @param {number} ahead */
export function rampProfile({ length, height }, ahead) {
  const [curve, steepest] = [RAMP_CURVE * length, height / length / (1 - RAMP_CURVE / 2)];
  if (ahead < curve) return (steepest * ahead * Math.abs(ahead)) / curve / 2;
  return ahead < length ? steepest * (ahead - curve / 2) : height - RAMP_FALL * (ahead - length);
}

/** A quadratic B-spline round a closed list of millimetres. @param {number[]} values @param {number} at */
function spline(values, at) {
  const knot = Math.round(at);
  const before = values[(knot + values.length - 1) % values.length];
  const here = values[knot % values.length];
  const after = values[(knot + 1) % values.length];
  const offset = at - knot;
  const second = before + after - 2 * here;
  return (here + second / 8 + ((after - before + second * offset) * offset) / 2) / 1000;
}

export class HeightMap {
  /** The hills that may reach each square. @type {Map<number, Shape[]>} */
  #cells = new Map();
  #terrain;
  #line;
  #hills;

  /** @param {Terrain} terrain @param {Land["line"]} line */
  constructor(terrain, line) {
    this.#terrain = terrain;
    this.#line = line.map(({ x, y, yaw }) => ({ x, y, cos: Math.cos(yaw), sin: Math.sin(yaw) }));
    this.#hills = (terrain.hills ?? []).map(shapeOf);
    this.ramps = (terrain.ramps ?? []).map(shapeOf);
  }

  /** @param {number} index @param {number} x @param {number} y */
  #beyond(index, x, y) {
    const point = this.#line[index % this.#line.length];
    return (x - point.x) * point.cos + (y - point.y) * point.sin;
  }

  /** Where a position is on a circuit. @param {number} index A point of the line near it. @param {number} x @param {number} y @returns {Spot} */
  spot(index, x, y) {
    const count = this.#line.length;
    // Off the road there may be no point whose gates hold the position.
    for (let steps = 0; steps < 16; steps++) {
      if (this.#beyond(index, x, y) < 0) index = (index + count - 1) % count;
      else if (this.#beyond(index + 1, x, y) >= 0) index = (index + 1) % count;
      else break;
    }
    const past = this.#beyond(index, x, y);
    const share = Math.min(1, Math.max(0, past / (past - this.#beyond(index + 1, x, y)) || 0));
    const from = this.#line[index];
    const to = this.#line[(index + 1) % count];
    const across =
      (from.cos + (to.cos - from.cos) * share) * (y - from.y - (to.y - from.y) * share) -
      (from.sin + (to.sin - from.sin) * share) * (x - from.x - (to.x - from.x) * share);
    return { along: index + share, across };
  }

  /** The road alone. @param {Spot} spot */
  road({ along, across }) {
    const { heights = [0], banks = [0], dishes = [0] } = this.#terrain;
    const bank = spline(banks, along) + (spline(dishes, along) * across) / 200;
    return spline(heights, along) + bank * across;
  }

  /** What the hills add. @param {number} x @param {number} y */
  hills(x, y) {
    const column = Math.round(x / CELL);
    const row = Math.round(y / CELL);
    const key = column * 4096 + row;
    let near = this.#cells.get(key);
    if (!near) this.#cells.set(key, (near = this.#hillsNear(column * CELL, row * CELL)));
    let z = 0;
    for (const hill of near) {
      const ahead = ((x - hill.x) * hill.cos + (y - hill.y) * hill.sin) / hill.length;
      const left = ((y - hill.y) * hill.cos - (x - hill.x) * hill.sin) / hill.width;
      z += hill.height * Math.max(0, 1 - 4 * (ahead * ahead + left * left)) ** 2;
    }
    return z;
  }

  /** @param {number} x @param {number} y */
  #hillsNear(x, y) {
    return this.#hills.filter(
      (hill) => Math.hypot(hill.x - x, hill.y - y) < Math.max(hill.length, hill.width) / 2 + CELL,
    );
  }

  /** What the ramps add. @param {number} x @param {number} y */
  ramp(x, y) {
    let z = 0;
    for (const ramp of this.ramps) {
      const ahead = (x - ramp.x) * ramp.cos + (y - ramp.y) * ramp.sin;
      const aside = Math.abs((y - ramp.y) * ramp.cos - (x - ramp.x) * ramp.sin) - ramp.width / 2;
      if (ahead > 0) z = Math.max(z, rampProfile(ramp, ahead) - RAMP_FALL * Math.max(0, aside));
    }
    return z;
  }
}
