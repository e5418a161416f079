// What helps the player and is no part of the world: ghosts, arcs, targets and names.

import { isDriving, kmh, plates } from "../common.js";
import { footprint, liftOf } from "./cars.js";
import { circle, offset, strip } from "./pen.js";
/** @import { Place } from "../common.js" */
/** @import { Armament, Ghost, Vehicle } from "../types.js" */
/** @import { Pose } from "../timeline.js" */
/** @import { Pen } from "./pen.js" */

/**
 * @typedef {object} Guides
 * @property {{ vehicle: Vehicle, poses: Pose[], speed: number, error: number, warning?: string | null, end?: Ghost }[]} ghosts
 *   `error` is how many metres each may be off by. `end` is the server's word on the very same orders.
 * @property {{ vehicle: Vehicle, gun: Armament, isChosen: boolean }[]} arcs
 * @property {Map<number, string>} targets What to say of each.
 * @property {number[]} pointedAt Those that get an arrow while they are out of sight.
 * @property {number} subject
 * @property {number | null} seat
 * @property {(vehicle: Vehicle) => string} name
 */
/** @typedef {{ vehicle: Vehicle, pose: Pose }} Placed */
/** @typedef {{ id: number, x: number, y: number, radius: number }} Handle Where a car can be clicked. */

const NAMES_MAX = 8;
const WIDTHS_KEPT = 1000;
/** In metres. */
const ERROR_SHOWN_FROM = 0.05;
/** The camera's buttons cover this many pixels at the right edge. */
const BUTTONS_WIDTH = 66;

/** Of labels, in pixels. @type {Map<string, number>} */
const widths = new Map();

/** All the ground within some metres of a car's body. @param {Vehicle} vehicle @param {Pose} pose @param {number} metres */
function surroundings({ size: [length, width] }, pose, metres) {
  return [1, -1, -1, 1].flatMap((ahead, quarter) => {
    const { x, y } = offset(pose, (ahead * length) / 2000, ((quarter < 2 ? 1 : -1) * width) / 2000);
    const from = pose.yaw + (quarter * Math.PI) / 2;
    return circle(x, y, 0, metres, { from, sweep: Math.PI / 2, steps: 5 });
  });
}

/** @param {Guides["ghosts"][number]} ghost */
export const ghostColour = ({ warning }) => (warning ? "#ff6a5c" : "#6fffb0");

/** @param {Pen} pen @param {Guides} guides @param {Placed[]} cars */
export function drawOnTheGround(pen, { arcs, targets, ghosts }, cars) {
  for (const { vehicle, gun, isChosen } of arcs) {
    const { x, y, yaw } = cars[vehicle.id].pose;
    const rim = circle(x, y, 0, gun.range / 1000, {
      from: yaw + (gun.facing - gun.arc / 2) / 1000,
      sweep: gun.arc / 1000,
      steps: 40,
    });
    // In short pieces, which follow the ground.
    const edge = (/** @type {number[]} */ [toX, toY]) =>
      [0, 1, 2, 3, 4, 5, 6, 7].map((step) => [
        x + ((toX - x) * step) / 8,
        y + ((toY - y) * step) / 8,
        0,
      ]);
    const fan =
      gun.arc < 6200 ? [...edge(rim).flat(), ...rim, ...edge(rim.slice(-3)).reverse().flat()] : rim;
    if (isChosen || gun.arc < 6200) pen.fill(isChosen ? "#74c7ff30" : "#74c7ff14", [fan]);
    pen.outline("#9ad6ffb0", isChosen ? 2 : 1, fan);
  }
  for (const id of targets.keys())
    pen.outline("#ff5a4a", 3, circle(cars[id].pose.x, cars[id].pose.y, 0, 3.6, { steps: 24 }));
  for (const ghost of ghosts) {
    const [{ vehicle, poses, error }, colour] = [ghost, ghostColour(ghost)];
    const last = poses[poses.length - 1];
    const before = poses[poses.length - 2];
    const trail = poses.slice(1).map((pose, tick) => strip(poses[tick], pose, 0.5));
    pen.fill(`${colour}70`, trail);
    const beyond = [6, 11, 16, 21].map((ticks) =>
      circle(last.x + (last.x - before.x) * ticks, last.y + (last.y - before.y) * ticks, 0, 0.3),
    );
    pen.fill(`${colour}b0`, beyond);
    if (error >= ERROR_SHOWN_FROM) {
      const reach = surroundings(vehicle, last, error);
      pen.fill(`${colour}22`, [reach]);
      pen.outline(`${colour}90`, 1, reach);
    }
    const body = footprint(vehicle, last);
    pen.fill(`${colour}48`, [body]);
    const nose = [offset(last, 0.2, -0.6), offset(last, 1.5, 0), offset(last, 0.2, 0.6)];
    pen.fill(colour, [nose.flatMap(({ x, y }) => [x, y, 0])]);
    const raised = (/** @type {number} */ z) =>
      body.map((value, index) => (index % 3 === 2 ? z + (last.lift ?? 0) : value));
    pen.outline(colour, 2, raised(0));
    pen.outline(colour, 1, raised(0.9));
  }
}

/** @param {Pen} pen @param {string} text @param {Place} at @param {string} paper */
function tag({ ctx }, text, { x, y }, paper, colour = "#fff") {
  const width = widths.get(text) ?? ctx.measureText(text).width + 10;
  if (widths.size < WIDTHS_KEPT) widths.set(text, width);
  ctx.fillStyle = paper;
  ctx.beginPath();
  ctx.roundRect(x - width / 2, y - 18, width, 18, 5);
  ctx.fill();
  ctx.fillStyle = colour;
  ctx.fillText(text, x, y - 5);
}

/** A label with a name needs about this many pixels. */
const NAMED_WIDTH = 72;

/** Of two labels, by their places on the screen. @param {Place} one @param {Place | undefined} other */
const overlap = (one, other, width = 46) =>
  other && Math.abs(other.x - one.x) < width && Math.abs(other.y - one.y) < 18;

/** @param {Pen} pen @param {Guides} guides @param {Placed[]} cars @returns {Handle[]} */
export function drawLabels(pen, { ghosts, targets, pointedAt, subject, seat, name }, cars) {
  Object.assign(pen.ctx, { font: "bold 12px system-ui, sans-serif", textAlign: "center" });
  const plate = plates(cars.map((car) => car.vehicle));
  const seen = cars.map((car) => ({
    ...car,
    spot: pen.spot(car.pose.x, car.pose.y, 0.7 + liftOf(pen, car.pose)),
  }));
  seen.sort((one, other) => (one.spot?.scale ?? 0) - (other.spot?.scale ?? 0));
  /** Of labels that would overlap, the nearer stays. */
  const labelled = seen.filter(
    ({ spot }, index) =>
      spot && !seen.some((other, later) => later > index && overlap(spot, other.spot)),
  );
  const handles = seen.flatMap((car) => {
    const { vehicle, pose, spot } = car;
    const { id } = vehicle;
    const [aim, isOwn] = [targets.get(id), vehicle.seat === seat];
    const hasRoom = () =>
      spot && !seen.some((other) => other !== car && overlap(spot, other.spot, NAMED_WIDTH));
    const isNamed =
      id === subject || (cars.length <= NAMES_MAX && (spot?.scale ?? 0) > 9 && hasRoom());
    const words = [
      aim !== undefined && "◎",
      plate(vehicle),
      isOwn ? "You" : isNamed && name(vehicle),
      aim,
      isDriving(vehicle)
        ? Math.abs(pose.roll ?? 0) > 2
          ? "overturned"
          : vehicle.is_fleeing && "running"
        : vehicle.status,
    ];
    const text = words.filter(Boolean).join(" ");
    const usual = isOwn ? ["#ffb53d", "#1d1303"] : ["#101218b0", "#fff"];
    const [paper, colour] = aim !== undefined ? ["#c4271c", "#fff"] : usual;
    if (!spot)
      return pointedAt.includes(id) ? [{ id, ...pointAt(pen, pose, text, paper), radius: 34 }] : [];
    const above = { x: spot.x, y: spot.y - 4 - spot.scale * (1.3 + 1.4 * pen.dip) };
    if (aim !== undefined || isOwn || id === subject || labelled.includes(car))
      tag(pen, text, above, paper, colour);
    return [{ id, x: spot.x, y: spot.y - 8, radius: Math.max(32, 3 * spot.scale) }];
  });
  for (const { poses, speed, error, warning } of ghosts) {
    const { x, y, lift = 0 } = poses[poses.length - 1];
    const spot = pen.spot(x, y, lift);
    const isApart = Math.hypot(x - poses[0].x, y - poses[0].y) > 2;
    const doubt = error >= ERROR_SHOWN_FROM ? ` ±${error.toFixed(1)} m` : "";
    const text = `${warning ? `⚠ ${warning} ` : ""}${kmh(speed)} km/h${doubt}`;
    if (!spot || !isApart) continue;
    const [reach, half] = [10 + spot.scale * (1.6 + error), 3.5 * text.length];
    const rightmost = pen.width - BUTTONS_WIDTH - half;
    const beside = { x: spot.x + reach + half, y: spot.y };
    const above = { x: Math.max(half, Math.min(spot.x, rightmost)), y: spot.y - reach };
    tag(pen, text, beside.x <= rightmost ? beside : above, warning ? "#c4271c" : "#0c3a24d0");
  }
  return handles;
}

/** An arrow near the edge, in the direction of a car. @param {Pen} pen @param {Pose} pose @param {string} text @param {string} paper */
function pointAt(pen, pose, text, paper) {
  const bearing =
    Math.atan2(pose.y - pen.viewpoint.y, pose.x - pen.viewpoint.x) - pen.viewpoint.yaw;
  const at = {
    x: pen.width / 2 - Math.sin(bearing) * Math.min(pen.width * 0.36, 330),
    y: pen.height * (0.44 - Math.cos(bearing) * 0.23),
  };
  const arrow = "↑↖←↙↓↘→↗"[((Math.round(bearing / (Math.PI / 4)) % 8) + 8) % 8];
  tag(pen, `${arrow} ${text}`, { x: at.x, y: at.y + 9 }, paper);
  return at;
}
