// The sky and all that lies flat: the country, the track and its paint.

import { offset, scatter, strip } from "./pen.js";
/** @import { Course, Surface } from "../types.js" */
/** @import { Pen } from "./pen.js" */

export const CLIMATES = {
  asphalt: {
    track: "#454852",
    country: "#56703f",
    sky: ["#27407a", "#f2b27c"],
    hills: ["#9c8395", "#6d6c74"],
    trees: ["#24492f", "#3a6a3c"],
  },
  dirt: {
    track: "#875a38",
    country: "#c0945a",
    sky: ["#3c3a76", "#ffb066"],
    hills: ["#c9866c", "#a5664d"],
    trees: ["#5d6330", "#84863f"],
  },
  ice: {
    track: "#7fb2cf",
    country: "#dde8f2",
    sky: ["#1c2f63", "#e9c4cf"],
    hills: ["#b3aecb", "#93a3c4"],
    trees: ["#27505a", "#477a7c"],
  },
};
/** The corners of an arrow, in metres ahead and to the left. */
// prettier-ignore
const CHEVRON = [[1.4, 0], [-0.2, 1.1], [-1.4, 1.1], [0.2, 0], [-1.4, -1.1], [-0.2, -1.1]];
const SPECK_METRES = 8;
const SPECKS_AROUND = 6;

export class Land {
  /** @param {Course} scene */
  constructor(scene) {
    this.scene = scene;
    this.climate = CLIMATES[scene.surface];
    this.loops = scene.walls.map((loop) => loop.map(([x, y]) => ({ x: x / 1000, y: y / 1000 })));
    const [xs, ys] = [this.loops.flat().map(({ x }) => x), this.loops.flat().map(({ y }) => y)];
    const [west, east] = [Math.min(...xs), Math.max(...xs)];
    const [south, north] = [Math.min(...ys), Math.max(...ys)];
    this.bounds = {
      x: (west + east) / 2,
      y: (south + north) / 2,
      width: east - west,
      height: north - south,
    };
    /** The centre line, with its direction and half its width. */
    this.line = scene.line.map(([x, y], index, line) => {
      const before = line[(index + line.length - 1) % line.length];
      const after = line[(index + 1) % line.length];
      const yaw = Math.atan2(after[1] - before[1], after[0] - before[0]);
      return { x: x / 1000, y: y / 1000, yaw, half: (scene.widths?.[index] ?? scene.width) / 2000 };
    });
    this.outline = this.loops.map((loop) => loop.flatMap(({ x, y }) => [x, y, 0]));
    this.stretches = scene.stretches.map(({ from, to, surface }) => ({
      colour: CLIMATES[surface].track,
      corners: this.#band(from, to, -1, 1),
    }));
    const laps = this.line.length;
    this.wear = laps > 0 ? [this.#band(0, laps, -0.55, 0.55)] : [];
    this.edges = laps > 0 ? [this.#band(0, laps, 0.9, 0.93), this.#band(0, laps, -0.93, -0.9)] : [];
    this.dashes = this.line.flatMap((point, index) =>
      index % 2 ? [strip(point, offset(point, 2.5, 0), 0.22)] : [],
    );
    this.arrows = (scene.arrows ?? []).map(([x, y, yaw]) =>
      CHEVRON.flatMap(([ahead, left]) => {
        const corner = offset({ x: x / 1000, y: y / 1000, yaw: yaw / 1000 }, ahead, left);
        return [corner.x, corner.y, 0];
      }),
    );
    this.chequers = this.line.slice(0, 1).flatMap((start) =>
      Array.from({ length: 32 }, (_, square) => {
        const [size, column] = [start.half / 8, square % 16];
        const ahead = (Math.floor(square / 16) * 2 + (column % 2) - 2) * size;
        const left = (column - 7.5) * size;
        return strip(offset(start, ahead, left), offset(start, ahead + size, left), size);
      }),
    );
  }

  /** Along the line, between two shares of the way out to its left wall. @param {number} from @param {number} to @param {number} right @param {number} left */
  #band(from, to, right, left) {
    const points = Array.from(
      { length: to - from + 1 },
      (_, step) => this.line[(from + step) % this.line.length],
    );
    const side = (/** @type {number} */ share) =>
      points.map((point) => offset(point, 0, point.half * share));
    return [...side(right), ...side(left).reverse()].flatMap(({ x, y }) => [x, y, 0]);
  }

  /** @param {{ x: number, y: number }} at @returns {Surface} */
  surfaceUnder({ x, y }) {
    if (this.stretches.length === 0) return this.scene.surface;
    const distances = this.line.map((point) => (point.x - x) ** 2 + (point.y - y) ** 2);
    const nearest = distances.indexOf(Math.min(...distances));
    const stretch = this.scene.stretches.find(({ from, to }) => from <= nearest && nearest < to);
    return (stretch ?? this.scene).surface;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { ctx, width, height, horizon } = pen;
    ctx.fillStyle = this.climate.country;
    ctx.fillRect(0, 0, width, height);
    pen.fill(this.climate.track, this.outline, "evenodd");
    for (const { colour, corners } of this.stretches) pen.fill(colour, [corners]);
    pen.fill("#0000000e", this.wear);
    this.drawMarkings(pen, this.edges);

    const haze = ctx.createLinearGradient(0, horizon, 0, horizon + pen.focal * 0.16);
    haze.addColorStop(0, this.climate.hills[1]);
    haze.addColorStop(1, `${this.climate.hills[1]}00`);
    ctx.fillStyle = haze;
    ctx.fillRect(0, horizon, width, pen.focal * 0.16);
    if (horizon > 0) this.#drawSky(pen);
  }

  /** @param {Pen} pen @param {number[][]} edges */
  drawMarkings(pen, edges) {
    drawSpecks(pen);
    pen.paint("#ffffff70", edges);
    pen.paint("#ffffff70", this.dashes);
    pen.paint("#ffe066c0", this.arrows);
    pen.paint("#f4f4f4", this.chequers);
  }

  /** @param {Pen} pen */
  #drawSky({ ctx, width, horizon, focal, viewpoint }) {
    const sky = ctx.createLinearGradient(0, horizon - focal * 0.42, 0, horizon);
    this.climate.sky.forEach((colour, stop) => sky.addColorStop(stop, colour));
    ctx.fillStyle = sky;
    ctx.fillRect(0, 0, width, horizon + 1);
    this.climate.hills.forEach((colour, range) => {
      const peaks = 70 + range * 50;
      const pitch = (2 * Math.PI * focal) / peaks;
      const ahead = (-viewpoint.yaw / (2 * Math.PI)) * peaks;
      ctx.fillStyle = colour;
      ctx.beginPath();
      ctx.moveTo(-pitch, horizon + 1);
      const [half, tallest] = [width / 2 / pitch, focal * (range ? 0.022 : 0.06)];
      for (let peak = Math.floor(ahead - half); peak < ahead + half + 1; peak++) {
        const rise = (0.25 + scatter(((peak % peaks) + peaks) % peaks, range) ** 2) * tallest;
        ctx.lineTo(width / 2 + (peak - ahead) * pitch, horizon - rise);
      }
      ctx.lineTo(width + pitch, horizon + 1);
      ctx.fill();
    });
  }
}

/** Stains that stay where they are, so that speed shows on bare ground. @param {Pen} pen */
function drawSpecks(pen) {
  const around = offset(pen.viewpoint, SPECK_METRES * 3, 0);
  const [column, row] = [around.x, around.y].map((metres) => Math.round(metres / SPECK_METRES));
  for (let east = column - SPECKS_AROUND; east <= column + SPECKS_AROUND; east++) {
    for (let north = row - SPECKS_AROUND; north <= row + SPECKS_AROUND; north++) {
      const x = (east + scatter(east, north, 1)) * SPECK_METRES;
      const y = (north + scatter(east, north, 2)) * SPECK_METRES;
      const spot = pen.spot(x, y, 0, 2);
      if (!spot || spot.scale < 6 || pen.hiddenBelow(x, y) > 0) continue;
      const radius = (0.3 + 1.3 * scatter(east, north, 3) ** 2) * spot.scale;
      const flatness = Math.min(1, ((pen.eye.z - pen.viewpoint.z) * spot.scale) / pen.focal);
      pen.ctx.fillStyle = (east + north) % 2 ? "#0000000f" : "#ffffff0b";
      pen.ctx.beginPath();
      pen.ctx.ellipse(spot.x, spot.y, radius, radius * flatness, 0, 0, 2 * Math.PI);
      pen.ctx.fill();
    }
  }
}
