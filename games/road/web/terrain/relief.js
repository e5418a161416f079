// The height of all the land that can be seen. Inside the walls it is the rules' ground, and the
// country beyond them is made up to meet it.

import { clamp } from "../../../widgets.js";
import { HeightMap } from "./height-map.js";
/** @import { Land } from "../render/land.js" */
/** @import { Spot } from "./height-map.js" */
/** @import { Terrain } from "../types.js" */

/** The road goes on for this many metres beyond a wall, and then a verge joins it to the country. */
export const [SHOULDER, VERGE] = [0.8, 3];
/** The country lies this far under the road, so that it never shows through. */
const UNDER_THE_ROAD = 0.35;
/** The samples along each side of the grid that holds a circuit's country, and its margin in metres. */
const [SAMPLES, MARGIN] = [140, 50];

const HEIGHTS_KEPT = 2 ** 14;

/** @param {number} share */
const eased = (share) => clamp(share, 0, 1) ** 2 * (3 - 2 * clamp(share, 0, 1));

/** Rolling ground near the track, and mountains far from it. @param {number} x @param {number} y @param {number} distance From the walls. */
function wilderness(x, y, distance) {
  /** @param {number} size */
  const waves = (size) =>
    Math.sin(x / size + 1.6 * Math.sin(y / size / 1.3)) *
    Math.sin(y / size / 0.9 + 1.3 * Math.sin(x / size / 1.7 + 2));
  const ridges = 1 - Math.abs(waves(120));
  return (
    eased(distance / 55) * (5 * waves(27) + 1.2 * waves(8)) +
    eased((distance - 70) / 260) * (4 + 52 * ridges ** 2 + 9 * waves(41))
  );
}

export class Relief {
  #land;
  #heights = new Float32Array(SAMPLES * SAMPLES);
  /** For each sample, the nearest point of the centre line. */
  #nearest = new Uint16Array(SAMPLES * SAMPLES);
  #distances = new Float32Array(SAMPLES * SAMPLES);
  #grid;
  /** x, y and height of recent places, by a hash. Every frame asks for those of the same walls and marks. */
  #known = new Float64Array(3 * HEIGHTS_KEPT).fill(NaN);

  /** @param {Land} land @param {Terrain} terrain */
  constructor(land, terrain) {
    const { x, y, width, height } = land.bounds;
    const size = Math.max(width, height) + 2 * MARGIN;
    this.#land = land;
    this.#grid = { west: x - size / 2, south: y - size / 2, gap: size / (SAMPLES - 1) };
    this.map = new HeightMap(terrain, land.line);
    if (land.line.length > 0) this.#sampleTheCountry();
  }

  #sampleTheCountry() {
    const [{ line }, { west, south, gap }] = [this.#land, this.#grid];
    const centres = line.map((_, along) => this.map.road({ along, across: 0 }));
    const lowest = Math.min(...centres);
    for (let sample = 0; sample < SAMPLES * SAMPLES; sample++) {
      const [x, y] = [west + (sample % SAMPLES) * gap, south + Math.floor(sample / SAMPLES) * gap];
      let [nearest, least, sum, weights] = [0, Infinity, 0, 0];
      for (let index = 0; index < line.length; index += 2) {
        const square = (line[index].x - x) ** 2 + (line[index].y - y) ** 2 + 1;
        const outside = square - line[index].half ** 2;
        if (outside < least) [nearest, least] = [index, outside];
        sum += centres[index] / (square * square);
        weights += 1 / (square * square);
      }
      const { half } = line[nearest];
      const distance = Math.max(0, Math.sqrt(least + half ** 2) - half);
      const { along, across } = this.map.spot(nearest, x, y);
      const edge = this.map.road({ along, across: clamp(across, -half - VERGE, half + VERGE) });
      // It falls away from a high road, which makes a ridge of it.
      const open = lowest + (sum / weights - lowest) * (1 - 0.75 * eased(distance / 70));
      const near = edge - UNDER_THE_ROAD - gap / 25;
      this.#heights[sample] =
        near +
        (open - near) * eased((distance - VERGE) / 22) +
        this.map.hills(x, y) +
        wilderness(x, y, distance);
      [this.#nearest[sample], this.#distances[sample]] = [nearest, distance];
    }
  }

  /** The land without the road and the ramps. It is quick, and within a metre of the ground. @param {number} x @param {number} y */
  country(x, y) {
    const { bounds, line } = this.#land;
    if (line.length === 0) {
      const outside = Math.max(Math.abs(x), Math.abs(y)) - bounds.width / 2 - VERGE;
      return this.map.hills(x, y) + (outside > 0 ? wilderness(x, y, outside) : 0);
    }
    const { west, south, gap } = this.#grid;
    const east = clamp((x - west) / gap, 0, SAMPLES - 1.001);
    const north = clamp((y - south) / gap, 0, SAMPLES - 1.001);
    const z = blend(this.#heights, east, north);
    const edgeX = west + east * gap;
    const edgeY = south + north * gap;
    const outside = Math.abs(x - edgeX) + Math.abs(y - edgeY);
    if (outside < 0.1) return z;
    const distance = blend(this.#distances, east, north);
    return z - wilderness(edgeX, edgeY, distance) + wilderness(x, y, distance + outside);
  }

  /** The ground, without the ramps. @param {number} x @param {number} y */
  bare(x, y) {
    const { line } = this.#land;
    if (line.length === 0) return this.country(x, y);
    const { west, south, gap } = this.#grid;
    const sample =
      clamp(Math.round((y - south) / gap), 0, SAMPLES - 1) * SAMPLES +
      clamp(Math.round((x - west) / gap), 0, SAMPLES - 1);
    if (this.#distances[sample] > SHOULDER + VERGE + gap) return this.country(x, y);
    const beyondThe = (/** @type {Spot} */ { along, across }) =>
      Math.abs(across) - line[Math.floor(along) % line.length].half - SHOULDER;
    let spot = this.map.spot(this.#nearest[sample], x, y);
    // The sample may belong to another part of the road.
    if (beyondThe(spot) > 0) {
      const gaps = line.map((point) => (point.x - x) ** 2 + (point.y - y) ** 2 - point.half ** 2);
      spot = this.map.spot(gaps.indexOf(Math.min(...gaps)), x, y);
    }
    const [road, beyond] = [this.map.road(spot) + this.map.hills(x, y), beyondThe(spot)];
    return beyond <= 0 ? road : road + (this.country(x, y) - road) * Math.min(1, beyond / VERGE);
  }

  /** @param {number} x @param {number} y */
  height(x, y) {
    const [known, at] = [this.#known, 3 * ((x * 7919 + y * 104729) & (HEIGHTS_KEPT - 1))];
    if (known[at] !== x || known[at + 1] !== y) {
      known[at] = x;
      known[at + 1] = y;
      known[at + 2] = this.bare(x, y) + this.map.ramp(x, y);
    }
    return known[at + 2];
  }
}

/** Between the four samples round a place in the grid. @param {Float32Array} samples @param {number} east @param {number} north */
function blend(samples, east, north) {
  const column = Math.floor(east);
  const row = Math.floor(north);
  const at = row * SAMPLES + column;
  const low = samples[at] + (samples[at + 1] - samples[at]) * (east - column);
  const high =
    samples[at + SAMPLES] + (samples[at + SAMPLES + 1] - samples[at + SAMPLES]) * (east - column);
  return low + (high - low) * (north - row);
}
