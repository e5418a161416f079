// What several of road's modules use. On the wire, lengths are millimetres and angles milliradians.

import { nameOf } from "../../match/parts.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Vehicle } from "./types.js" */

/** @typedef {{ x: number, y: number }} Place */

export const TICKS = 32;
/** With this much health or less, nobody can drive or shoot. */
export const DOWN_AT = 25;

/** The direction of the sun, in radians anticlockwise from east. */
export const SUN_BEARING = -2.4;

/** A phone, either way up. The stylesheet has the same limits. */
export const SMALL_SCREEN = matchMedia("(width < 760px), (height < 480px)");
export const REDUCED_MOTION = matchMedia("(prefers-reduced-motion)");

/** @param {Vehicle} vehicle */
export const isDriving = (vehicle) => vehicle.status === "driving";

/** A star marks the pirates' leader. @param {MatchContext} context @param {Vehicle} vehicle */
export const driverOf = (context, { seat, name, is_leader }) =>
  (is_leader ? "★ " : "") + (name ?? nameOf(context, seat));

/** What is painted on a car. @param {number} id */
export const numberOf = (id) => `#${id + 1}`;

/** Returns each car's number, with its team's letter where seats share teams. @param {Vehicle[]} vehicles */
export function plates(vehicles) {
  const count = (/** @type {"seat" | "team"} */ field) =>
    new Set(vehicles.map((each) => each[field])).size;
  const hasTeams = count("team") < count("seat") && !vehicles.some((each) => each.name);
  return (/** @type {Vehicle} */ { id, team }) =>
    numberOf(id) + (hasTeams ? `\u00a0${String.fromCharCode(65 + team)}` : "");
}

/** @param {number} millimetresASecond */
export const kmh = (millimetresASecond) => Math.round(millimetresASecond * 0.0036);

/** An angle in degrees, without its sign. @param {number} radians */
export const degrees = (radians) => Math.round((Math.abs(radians) * 180) / Math.PI);

/** The golden angle keeps neighbours' colours apart. @param {Vehicle} vehicle */
export const hueOf = ({ team }) => Math.round(8 + team * 137.5) % 360;

/** The shorter turn between two angles, in radians. @param {number} from @param {number} to */
export const turnBetween = (from, to) =>
  to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));

/** A place from the wire, in metres. @param {Place} place */
export const inMetres = ({ x, y }) => ({ x: x / 1000, y: y / 1000 });

/** @param {Place} from @param {Place} to @param {number} share */
export const between = (from, to, share) => ({
  x: from.x + (to.x - from.x) * share,
  y: from.y + (to.y - from.y) * share,
});
