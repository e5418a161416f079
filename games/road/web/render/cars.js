// Cars, as a few tapered boxes on wheels.

import { clamp } from "../../../widgets.js";
import { SUN_BEARING, hueOf } from "../common.js";
import { offset, shade, strip } from "./pen.js";
/** @import { Vehicle } from "../types.js" */
/** @import { Motion, Pose } from "../timeline.js" */
/** @import { Pen } from "./pen.js" */

/**
 * Lengthwise it is in shares of the car, from -0.5 at the tail. Heights are metres.
 * @typedef {{ foot: number[], top: number[], z: number[], wide: number[], paint: "body" | "glass" | "dark" }} Box
 */

/** @type {(paint: Box["paint"], foot: number[], top: number[], z: number[], wide?: number[]) => Box} */
const box = (paint, foot, top, z, wide = [0.47, 0.44]) => ({ paint, foot, top, z, wide });
const CABIN = [0.43, 0.34];

/** Each from the bottom up. @type {Record<string, Box[] | undefined>} */
const BODIES = {
  buggy: [
    box("body", [-0.46, 0.5], [-0.44, 0.3], [0.35, 0.75], [0.34, 0.3]),
    box("glass", [-0.34, 0.18], [-0.24, 0.02], [0.75, 1.35], [0.3, 0.24]),
  ],
  muscle: [
    box("body", [-0.5, 0.5], [-0.5, 0.47], [0.22, 0.78]),
    box("dark", [0.2, 0.34], [0.22, 0.34], [0.78, 0.98], [0.14, 0.12]),
    box("glass", [-0.4, 0.12], [-0.2, 0], [0.78, 1.2], CABIN),
  ],
  pickup: [
    box("body", [-0.5, 0.5], [-0.5, 0.48], [0.38, 1.05]),
    box("dark", [-0.47, -0.1], [-0.47, -0.1], [1.05, 1.06], [0.38, 0.38]),
    box("glass", [-0.08, 0.25], [-0.06, 0.14], [1.05, 1.65], CABIN),
  ],
  van: [
    box("body", [-0.5, 0.5], [-0.5, 0.48], [0.32, 1.3]),
    box("glass", [-0.5, 0.38], [-0.49, 0.25], [1.3, 1.95], [0.44, 0.4]),
  ],
};
BODIES.hauler = BODIES.van;
BODIES.enforcer = BODIES.van;
BODIES.interceptor = BODIES.muscle;
const SEDAN = [
  box("body", [-0.5, 0.5], [-0.48, 0.46], [0.25, 0.85]),
  box("glass", [-0.34, 0.22], [-0.22, 0.07], [0.85, 1.38], CABIN),
];
const WHEEL_RADIUS = 0.37;
/** Radians for each m/s². */
const LEAN = { roll: 0.012, pitch: 0.005 };
/** In pixels to a metre. With fewer, these would hardly show. */
const SHOWN_FROM = { sides: 9, wheels: 13, trim: 18, guns: 24 };
const HEXAGON = Array.from({ length: 6 }, (_, corner) => (corner * Math.PI) / 3);
const DODECAGON = Array.from({ length: 12 }, (_, corner) => (corner * Math.PI) / 6);

/** @type {(a: number[], b: number[], c: number[], d: number[]) => number[]} */
const quad = (a, b, c, d) =>
  // prettier-ignore
  [a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2], d[0], d[1], d[2]];

/** How far a car is above the ground. @param {Pen} pen @param {Pose} pose */
export const liftOf = (pen, { x, y, z = 0 }) => Math.max(0, z - pen.ground(x, y));

/** The ground that a car covers. @param {Vehicle} vehicle @param {Pose} pose */
export function footprint({ size }, pose, margin = 0) {
  const half = size[0] / 2000 + margin;
  return strip(offset(pose, -half, 0), offset(pose, half, 0), size[1] / 1000 + 2 * margin);
}

/** A car's own axes, as they point in the world: ahead, left and up. @param {Pose} pose */
function axesOf({ yaw, pitch = 0, roll = 0 }) {
  const [cos, sin, level, rise] = [Math.cos(yaw), Math.sin(yaw), Math.cos(pitch), Math.sin(pitch)];
  const rolled = (/** @type {number} */ left, /** @type {number} */ up) => [
    -sin * left - cos * rise * up,
    cos * left - sin * rise * up,
    level * up,
  ];
  return [
    [cos * level, sin * level, rise],
    rolled(Math.cos(roll), Math.sin(roll)),
    rolled(-Math.sin(roll), Math.cos(roll)),
  ];
}

/** @param {Pen} onTheGround @param {Vehicle} vehicle @param {Pose} pose @param {Motion} motion @param {number} scale */
export function drawCar(onTheGround, vehicle, pose, motion, scale) {
  const [pen, [body, ...upper]] = [onTheGround.absolute, BODIES[vehicle.chassis] ?? SEDAN];
  const [length, width] = [vehicle.size[0] / 1000, vehicle.size[1] / 1000];
  const roll = clamp(motion.left, -12, 12) * LEAN.roll;
  const pitch = clamp(motion.ahead, -12, 12) * LEAN.pitch;
  const isWreck = vehicle.status === "wrecked";
  const [[nose, side, top], half] = [axesOf(pose), upper[upper.length - 1].z[1] / 2];
  const [left, right] = [0.3, -0.3]
    .map((metres) => offset(pose, 0, metres))
    .map(({ x, y }) => onTheGround.ground(x, y));
  // It rolls about its middle, with its lowest corner at `pose.z`.
  const tip = (pose.roll ?? 0) - Math.atan((left - right) / 0.6);
  const middle = [
    pose.x,
    pose.y,
    (pose.z ?? 0) + (Math.abs(Math.sin(tip)) * width) / 2 + Math.abs(Math.cos(tip)) * half,
  ];
  /** A point that is so many metres ahead of the car's middle, to its left and above its wheels' foot. @type {(x: number, y: number, z: number) => number[]} */
  const place = (x, y, z) => [
    middle[0] + nose[0] * x + side[0] * y + top[0] * (z - half),
    middle[1] + nose[1] * x + side[1] * y + top[1] * (z - half),
    middle[2] + nose[2] * x + side[2] * y + top[2] * (z - half),
  ];
  /** A point of the body, which leans out of a corner. @type {(ahead: number, left: number, z: number) => number[]} */
  const point = (ahead, left, z) => {
    const x = ahead * length;
    const y = left * width - roll * z;
    return place(x, y, z + roll * y + pitch * x);
  };
  /** @param {Box["paint"]} paint @param {number} light */
  const colour = (paint, light) => {
    if (isWreck || paint === "dark") return shade(20, 6, 16 + light / 2);
    return paint === "glass" ? shade(212, 32, 24 + light) : shade(hueOf(vehicle), 74, 46 + light);
  };

  /** @param {Box} part */
  function drawBox({ foot, top, z, wide, paint }) {
    const ring = (/** @type {number[]} */ [tail, nose], /** @type {number} */ level) => [
      point(tail, -wide[level], z[level]),
      point(nose, -wide[level], z[level]),
      point(nose, wide[level], z[level]),
      point(tail, wide[level], z[level]),
    ];
    const [low, high] = [ring(foot, 0), ring(top, 1)];
    const faces = [];
    for (let side = 0; side < 4 && (scale > SHOWN_FROM.sides || paint === "body"); side++) {
      const face = quad(low[side], low[(side + 1) % 4], high[(side + 1) % 4], high[side]);
      if (!pen.faces(face)) continue;
      if (scale < SHOWN_FROM.trim) faces.push(face);
      else
        pen.fill(colour(paint, 8 * Math.sin(pose.yaw + (side * Math.PI) / 2 - SUN_BEARING) - 6), [
          face,
        ]);
    }
    if (faces.length > 0) pen.fill(colour(paint, -6), faces);
    const roof = quad(high[0], high[1], high[2], high[3]);
    const hasRoof = paint === "glass" && scale > SHOWN_FROM.sides;
    if (pen.faces(roof)) pen.fill(colour(hasRoof ? "body" : paint, hasRoof ? 16 : 8), [roof]);
    const floor = quad(low[3], low[2], low[1], low[0]);
    if (paint === "body" && pen.faces(floor)) pen.fill(colour("dark", 16), [floor]);
  }

  /** @param {number} side 1 for the left. */
  function drawWheels(side) {
    const lock = (motion.turning * length) / Math.max(Math.abs(motion.speed), 3);
    const steered = clamp(lock, -0.5, 0.5);
    for (const ahead of [-0.31, 0.31]) {
      const [east, north] = ahead > 0 ? [Math.cos(steered), Math.sin(steered)] : [1, 0];
      /** @param {number} radius @param {number} inset */
      const disc = (radius, inset) => {
        const corners = [];
        for (const angle of scale > 2 * SHOWN_FROM.trim ? DODECAGON : HEXAGON) {
          const along = radius * Math.cos(angle);
          const across = -side * inset;
          corners.push(
            ...place(
              ahead * length + along * east - across * north,
              side * width * 0.5 + along * north + across * east,
              WHEEL_RADIUS + radius * Math.sin(angle),
            ),
          );
        }
        return corners;
      };
      pen.fill("#15161a", [disc(WHEEL_RADIUS, 0), disc(WHEEL_RADIUS, 0.12)]);
      if (side === nearSide && hasTrim) pen.fill("#a9adb8", [disc(WHEEL_RADIUS / 2, 0)]);
    }
  }

  /** @param {Box} body @param {number} end 0 for the tail. @param {string} light */
  function drawLamps({ foot, top, z, wide }, end, light) {
    const at = (/** @type {number} */ left, /** @type {number} */ up) =>
      point(
        foot[end] + (top[end] - foot[end]) * up,
        left * wide[1] * (end ? 1 : -1),
        z[0] + (z[1] - z[0]) * up,
      );
    const lamps = [-0.92, 0.45].map((from) =>
      quad(at(from, 0.55), at(from + 0.47, 0.55), at(from + 0.47, 0.85), at(from, 0.85)),
    );
    if (pen.faces(lamps[0])) pen.fill(light, lamps);
  }

  const [eyeAhead, eyeLeft, eyeUp] = [nose, side, top].map(
    ([x, y, z]) =>
      (pen.eye.x - middle[0]) * x + (pen.eye.y - middle[1]) * y + (pen.eye.z - middle[2]) * z,
  );
  const nearSide = Math.sign(eyeLeft) || 1;
  const [hasWheels, hasTrim] = [scale > SHOWN_FROM.wheels, scale > SHOWN_FROM.trim && !isWreck];
  const seesSide = Math.abs(eyeLeft) > width / 2;
  pen.ctx.globalAlpha = ["finished", "retired", "escaped", "home"].includes(vehicle.status)
    ? 0.45
    : 1;
  function drawUpperParts() {
    (hasWheels ? upper : upper.slice(-1))
      .toSorted((one, other) => (one.foot[0] - other.foot[0]) * Math.sign(eyeAhead))
      .forEach(drawBox);
    if (!hasTrim || scale <= SHOWN_FROM.guns || !vehicle.weapons?.length || isSeenFromBelow) return;
    const { top, z } = upper[upper.length - 1];
    const [middle, roof] = [(top[0] + top[1]) / 2, z[1]];
    const span = (/** @type {number} */ half) => [middle - half, middle + half];
    const barrel = [middle, middle + 0.3];
    drawBox(box("dark", span(0.07), span(0.05), [roof, roof + 0.22], [0.16, 0.12]));
    drawBox(box("dark", barrel, barrel, [roof + 0.1, roof + 0.2], [0.03, 0.03]));
  }
  const isSeenFromBelow = eyeUp < 0;
  if (isSeenFromBelow) drawUpperParts();
  if (hasWheels) (seesSide ? [-nearSide] : [-1, 1]).forEach(drawWheels);
  drawBox(body);
  if (hasWheels && isSeenFromBelow) drawWheels(-nearSide);
  if (hasWheels && (seesSide || isSeenFromBelow)) drawWheels(nearSide);
  if (hasTrim) {
    drawLamps(body, 0, motion.ahead < -3 ? "#ff5a4a" : "#70100f");
    drawLamps(body, 1, "#fff6cf");
  }
  if (!isSeenFromBelow) drawUpperParts();
  pen.ctx.globalAlpha = 1;
}
