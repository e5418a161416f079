// What stands still: walls, cover, the gantry over the line, and trees.

import { SUN_BEARING, between } from "../common.js";
import { offset, scatter, shade, strip } from "./pen.js";
/** @import { Place } from "../common.js" */
/** @import { Land } from "./land.js" */
/** @import { Pen } from "./pen.js" */

/** @typedef {[colour: string, corners: number[]]} Face */
/**
 * @typedef {object} Piece
 * @property {Place} at
 * @property {number} radius
 * @property {number} height
 * @property {(pen: Pen, spot: Place & { scale: number }) => void} draw
 * @property {(pen: Pen) => Face[]} [sketch] How it looks from afar, in a few shared colours.
 */

/** Short pieces can be put in order with the cars beside them. */
const PIECE_METRES = 4;
const WALL_HEIGHT = 0.9;
const COVER_HEIGHT = 2.6;
const LOW_COVER = { height: 0.8, hue: 58 };
const COVER_HUES = [14, 200, 42, 150];
const TREES = 260;
/** In pixels to a metre. What is further away is drawn a colour at a time, under the rest. */
const NEAR_FROM = 9;

/** @param {Place} from @param {Place} to */
const piecesIn = (from, to) =>
  Math.max(1, Math.round(Math.hypot(to.x - from.x, to.y - from.y) / PIECE_METRES));

/** It faces to the right of its direction. @param {Place} from @param {Place} to @param {number} top */
const upright = (from, to, top, foot = 0) =>
  // prettier-ignore
  [from.x, from.y, foot, to.x, to.y, foot, to.x, to.y, top, from.x, from.y, top];

/** From -1 in shade to 1 in the sun. @param {Place} from @param {Place} to */
const sunOn = (from, to) => Math.sin(Math.atan2(to.y - from.y, to.x - from.x) - SUN_BEARING);

/** @param {Place} at @param {number} height @param {Face[]} faces @returns {Piece} */
function solid(at, height, faces) {
  return {
    at,
    radius: PIECE_METRES,
    height,
    draw: (pen) =>
      faces.forEach(([colour, corners]) => pen.faces(corners) && pen.fill(colour, [corners])),
  };
}

/** @param {Place[]} loop */
function wall(loop) {
  const feet = loop.flatMap((from, index) => {
    const to = loop[(index + 1) % loop.length];
    const length = piecesIn(from, to);
    return Array.from({ length }, (_, step) => between(from, to, step / length));
  });
  const backs = feet.map((foot, index) => {
    const before = feet[(index + feet.length - 1) % feet.length];
    const after = feet[(index + 1) % feet.length];
    return offset({ ...foot, yaw: Math.atan2(after.y - before.y, after.x - before.x) }, 0, 0.5);
  });
  return feet.map((from, index) => {
    const next = (index + 1) % feet.length;
    const to = feet[next];
    const paint = (/** @type {number} */ light) =>
      index % 2 ? shade(4, 68, 46 + light) : shade(30, 14, 78 + light);
    /** @type {Face[]} */
    const faces = [
      [paint(7 * sunOn(from, to) - 5), upright(from, to, WALL_HEIGHT)],
      [paint(7 * sunOn(to, from) - 5), upright(backs[next], backs[index], WALL_HEIGHT)],
      [paint(12), [from, to, backs[next], backs[index]].flatMap(({ x, y }) => [x, y, WALL_HEIGHT])],
    ];
    const [[, front], [, back]] = faces;
    const [colour, top] = [paint(0), strip(from, to, 1.4)];
    /** @type {Piece["sketch"]} */
    const sketch = (pen) => [[colour, pen.dip > 0.7 ? top : pen.faces(front) ? front : back]];
    return { ...solid(between(from, to, 0.5), WALL_HEIGHT, faces), sketch };
  });
}

/** A container, in blocks. @param {Place[]} corners Anticlockwise. @param {number} hue @param {number} height */
function cover([a, b, c, d], hue, height) {
  const [columns, rows] = [piecesIn(a, b), piecesIn(a, d)];
  const at = (/** @type {number} */ column, /** @type {number} */ row) =>
    between(between(a, b, column / columns), between(d, c, column / columns), row / rows);
  return Array.from({ length: columns * rows }, (_, block) => {
    const [column, row] = [block % columns, Math.floor(block / columns)];
    const feet = [
      at(column, row),
      at(column + 1, row),
      at(column + 1, row + 1),
      at(column, row + 1),
    ];
    /** @type {Face[]} */
    const faces = feet.flatMap((from, side) => {
      const to = feet[(side + 1) % 4];
      const paint = (/** @type {number} */ light) => shade(hue, 42, light + 8 * sunOn(from, to));
      /** @type {(share: number) => Face} */
      const rib = (share) => [
        paint(28),
        upright(between(from, to, share), between(from, to, share + 0.1), height - 0.2, 0.2),
      ];
      const isOuter = [row === 0, column === columns - 1, row === rows - 1, column === 0][side];
      return isOuter
        ? [[paint(34), upright(from, to, height)], ...[0.075, 0.325, 0.575, 0.825].map(rib)]
        : [];
    });
    faces.push([shade(hue, 40, 50), feet.flatMap(({ x, y }) => [x, y, height])]);
    return solid(between(feet[0], feet[2], 0.5), height, faces);
  });
}

/** @param {Land["line"][number]} start @returns {Piece} */
function gantry(start) {
  const at = (/** @type {number} */ share, out = 0) =>
    offset(start, 0, (start.half + 0.8 + out) * share);
  const frame = [
    upright(at(-1), at(1), 6.8, 5.4),
    upright(at(-1, 0.4), at(-1), 6.8),
    upright(at(1), at(1, 0.4), 6.8),
  ];
  const squares = Array.from({ length: 24 }, (_, index) => {
    const lift = (index % 2) * 0.6;
    return upright(at(index / 12 - 1), at((index + 1) / 12 - 1), 6.1 + lift, 5.5 + lift);
  });
  return {
    at: start,
    radius: start.half + 7,
    height: 7,
    draw(pen) {
      // From just behind the line it would hide the player's car.
      const distance = Math.hypot(pen.eye.x - start.x, pen.eye.y - start.y);
      pen.ctx.globalAlpha = Math.min(1, (distance / 40) ** 3);
      pen.fill("#1c1e26", frame);
      pen.fill("#f4f4f4", squares);
      pen.ctx.globalAlpha = 1;
    },
  };
}

/** @param {Place} at @param {number} height @param {string[]} greens @returns {Piece} */
function tree(at, height, greens) {
  return {
    at,
    radius: height,
    height,
    sketch: ({ cos, sin, dip }) =>
      greens.map((green, tier) => {
        const [half, foot] = [height * 0.27 * (1 - 0.28 * tier), height * 0.36 * tier];
        const [east, north, toe] = [half * sin, -half * cos, half * dip];
        const { x, y } = at;
        // prettier-ignore
        return [green, [x - east, y - north, foot, x - toe * cos, y - toe * sin, foot, x + east, y + north, foot, x, y, height * (0.8 + 0.2 * tier)]];
      }),
    draw({ ctx, level, dip }, { x, y, scale }) {
      const [tall, wide] = [height * scale * level, height * scale * 0.27];
      ctx.globalAlpha = Math.min(1, (16 / scale) ** 3 + 0.1);
      greens.forEach((green, tier) => {
        const [foot, half] = [y - tall * 0.36 * tier, wide * (1 - 0.28 * tier)];
        ctx.fillStyle = green;
        ctx.beginPath();
        ctx.moveTo(x, y - tall * (0.8 + 0.2 * tier));
        ctx.ellipse(x, foot, half, half * dip, 0, -dip, Math.PI + dip);
        ctx.fill();
      });
      ctx.globalAlpha = 1;
    },
  };
}

/** @param {Land} land */
export function trees({ bounds, line, climate }) {
  const places = Array.from({ length: TREES }, (_, index) => ({
    x: bounds.x + (scatter(index, 1) - 0.5) * (bounds.width + 160),
    y: bounds.y + (scatter(index, 2) - 0.5) * (bounds.height + 160),
  }));
  /** @param {Place} at */
  const isClear = ({ x, y }) =>
    line.length > 0
      ? line.every((point) => Math.hypot(point.x - x, point.y - y) > point.half + 7)
      : Math.abs(x - bounds.x) > bounds.width / 2 + 5 ||
        Math.abs(y - bounds.y) > bounds.height / 2 + 5;
  return places
    .filter(isClear)
    .map((at, index) => tree(at, 4 + 4 * scatter(index, 3), climate.trees));
}

/** @param {Place[]} loop */
function isAnticlockwise(loop) {
  const next = (/** @type {number} */ index) => loop[(index + 1) % loop.length];
  return loop.reduce((sum, { x, y }, index) => sum + x * next(index).y - y * next(index).x, 0) > 0;
}

/** @param {Land} land */
export function scenery(land) {
  const pieces = [
    ...land.loops.flatMap((loop, index) =>
      loop.length === 4 && isAnticlockwise(loop)
        ? land.scene.low_walls?.includes(index)
          ? cover(loop, LOW_COVER.hue, LOW_COVER.height)
          : cover(loop, COVER_HUES[index % COVER_HUES.length], COVER_HEIGHT)
        : wall(loop),
    ),
    ...land.line.slice(0, 1).map(gantry),
    ...trees(land),
  ];
  return (/** @type {Pen} */ pen) => {
    /** @type {Map<string, number[][]>} */
    const far = new Map();
    for (const { at, radius, height, draw, sketch } of pieces) {
      const spot = pen.spot(at.x, at.y, 0, radius);
      if (!spot || spot.scale < 0.4) continue;
      if (!sketch || spot.scale > NEAR_FROM) pen.stand(at.x, at.y, () => draw(pen, spot), height);
      else if (pen.hiddenBelow(at.x, at.y) < height / 2)
        for (const [colour, corners] of sketch(pen))
          if (!far.get(colour)?.push(corners)) far.set(colour, [corners]);
    }
    far.forEach((polygons, colour) => pen.fill(colour, polygons));
  };
}
