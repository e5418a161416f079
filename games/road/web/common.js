// What the server says of road. Lengths are millimetres, and angles milliradians.

/** @typedef {[x: number, y: number]} Point */
/** @typedef {"asphalt" | "dirt" | "ice"} Surface */
/**
 * @typedef {{ track: string, mode: string, laps: number, line: Point[], width: number, widths?: number[],
 *   walls: Point[][], surface: Surface, stretches: { from: number, to: number, surface: Surface }[],
 *   arrows?: [x: number, y: number, yaw: number][] }} Scene
 */
/** @typedef {{ steer: number, throttle: number, handbrake?: boolean }} Controls */
/** @typedef {{ id: number, weapon: string, facing: number, arc: number, range: number }} Armament */
/** @typedef {Armament & { ammo: number, reload: number, broken: boolean, target: number | null }} Gun */
/** @typedef {{ id: string, name: string, health: number, speed: number, driving: number, gunnery: number }} Person */
/** @typedef {{ distance: number, speed: number }} Corner */
/**
 * @typedef {{ id: number, seat: number, team: number, chassis: string, size: Point, status: string,
 *   x: number, y: number, yaw: number, speed: number, velocity: Point, laps_done: number, place: number, points: number,
 *   best_lap_ms?: number, finish_ms?: number, weapons?: Armament[],
 *   damage?: { sides: Record<string, string>, body: string, smoking: boolean, burning: boolean, flats: string[] },
 *   controls?: Controls, too_fast_for?: Corner, armour?: Record<string, number>, hull?: number,
 *   engine?: number, guns?: Gun[], crew?: (Person & { stress: number })[] }} Vehicle
 */
/** @typedef {{ id: number, kind: string, x: number, y: number, radius: number }} Thing A prop or a hazard. */
/**
 * @typedef {{ vehicles: Vehicle[], props: Thing[], hazards?: Thing[], turns_left: number }} View
 */
/** @typedef {{ id: number, x: number[], y: number[] }} Trail */
/** @typedef {Trail & { yaw: number[], skid: number }} Path */
/** @typedef {{ vehicles: Path[], props?: Trail[], rockets?: (Trail & { from: number })[] }} Frames */
/** @typedef {{ kind: string, tick: number, vehicle: number, [field: string]: any }} Event */
/** @typedef {Controls & { id: number, guns?: { id: number, target: number | null }[] }} VehicleOrders One vehicle's orders. */
/** @typedef {{ id: number, speed: number, error: number, slide: number, advice?: { warning?: string, text: string } }} Ending */
/**
 * @typedef {{ vehicle: number, gun: number, target: number, chance: number, held?: string,
 *   reasons: { cause: string, points: number }[], gunner?: number, side?: string }} Prospect
 */
/** @typedef {{ frames: Frames, ghosts: Ending[], shots?: Prospect[] }} Preview */
/** @typedef {{ chassis: string, armour: Record<string, number>, hull: number, engine: number, flats?: string[], guns: { id: number, weapon: string, broken?: boolean }[] }} Rig */
/**
 * @typedef {object} Gang
 * @property {number} money
 * @property {(Person & { heals_in_ms: number, matches_played: number, matches_won: number, in_match: string | null })[]} members
 * @property {(Rig & { id: number, repair_price: number, sale_price: number, in_match: string | null })[]} cars
 * @property {(Person & { price: number })[]} recruits
 * @property {{ mode: string, place: number, won: boolean, prize: number, wounded: string[], killed: string[] }[]} results
 * @property {{ name: string, about: string, price: number, seats: number, mass_kg: number, power_kw: number, hull: number,
 *   armour: Record<string, number>, mounts: { id: number, name: string, weapon: string | null, takes: string[] }[] }[]} chassis
 * @property {{ name: string, about: string, price: number }[]} weapons
 */

export const TICKS = 32;
/** With this much health or less, nobody can drive or shoot. */
export const DOWN_AT = 25;

/** @param {Vehicle} vehicle */
export const isDriving = (vehicle) => vehicle.status === "driving";

/** What is painted on a car. @param {number} id */
export const numberOf = (id) => `#${id + 1}`;

/** Returns each car's number, with its team's letter where seats share teams. @param {Vehicle[]} vehicles */
export function plates(vehicles) {
  const count = (/** @type {"seat" | "team"} */ field) =>
    new Set(vehicles.map((each) => each[field])).size;
  const hasTeams = count("team") < count("seat");
  return (/** @type {Vehicle} */ { id, team }) =>
    numberOf(id) + (hasTeams ? `\u00a0${String.fromCharCode(65 + team)}` : "");
}

/** @param {number} millimetresASecond */
export const kmh = (millimetresASecond) => Math.round(millimetresASecond * 0.0036);

/** Without its sign. @param {number} radians */
export const degrees = (radians) => Math.round((Math.abs(radians) * 180) / Math.PI);

/** The golden angle keeps neighbours' colours apart. @param {Vehicle} vehicle */
export const hueOf = ({ team }) => Math.round(8 + team * 137.5) % 360;

/** The shorter way round, in radians. @param {number} from @param {number} to */
export const turnBetween = (from, to) =>
  to - from - 2 * Math.PI * Math.round((to - from) / (2 * Math.PI));
