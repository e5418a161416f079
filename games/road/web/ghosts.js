// Where the player's orders would put their cars. Only the server knows, and its answer takes a round
// trip. So each turn it sends a grid of ghosts for a range of wheel and pedal positions, which are
// blended while a control moves. When the controls rest, it is asked for the exact ghost.

import { TICKS, turnBetween } from "./common.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import { Grid, Preview, VehicleOrders, Vehicle } from "./types.js" */

/**
 * A ghost's part in a blend. Its poses are at even intervals up to the end of the turn.
 * @typedef {{ weight: number, poses: ReturnType<typeof posesOf>, speed: number, hitsWall: boolean }} Part
 */

/** Longer than the gaps between a drag's events, and short enough to go unnoticed. */
const REST_MS = 75;
/** Advice on earlier orders is shown for this long, so that it does not flicker at each key. */
const OUTDATED_AFTER_MS = 400;
/** An exact answer corrects the blend up to this far away, in wheel and pedal. */
const CORRECTION_REACH = 0.5;

/** A grid holds for one setting of the handbrakes. @param {VehicleOrders[]} vehicleOrders */
const brakesOf = (vehicleOrders) => vehicleOrders.map((each) => Boolean(each.handbrake)).join();

/** The two marks on either side of a control, each with its weight. @param {number[]} marks In hundredths. @param {number} control */
function neighbours(marks, control) {
  const value = 100 * control;
  const found = marks.findIndex((mark) => mark >= value);
  const above = Math.max(1, found);
  const share = (value - marks[above - 1]) / (marks[above] - marks[above - 1]);
  return [
    { index: above - 1, weight: 1 - share },
    { index: above, weight: share },
  ];
}

/**
 * In metres from the vehicle, and with the yaw unwrapped, or a blend across ±π would point backwards.
 * @param {Vehicle} vehicle @param {{ x: number[], y: number[], yaw: number[], lift?: number[] }} path In millimetres from the vehicle.
 */
function posesOf(vehicle, path) {
  let yaw = vehicle.yaw / 1000;
  return path.x.map((x, index) => {
    yaw += turnBetween(yaw, path.yaw[index] / 1000);
    return { x: x / 1000, y: path.y[index] / 1000, yaw, lift: (path.lift?.[index] ?? 0) / 1000 };
  });
}

/** @param {Grid} grid @param {Vehicle} vehicle @param {VehicleOrders} controls @returns {Part[]} */
function nearest({ steers, throttles, vehicles }, vehicle, controls, scale = 1) {
  const own = vehicles.find((each) => each.id === vehicle.id);
  if (!own) return [];
  return neighbours(steers, controls.steer).flatMap((across) =>
    neighbours(throttles, controls.throttle).map((down) => {
      /** @template T @param {T[][]} table */
      const at = (table) => table[across.index][down.index];
      return {
        weight: across.weight * down.weight * scale,
        poses: posesOf(vehicle, {
          x: at(own.x),
          y: at(own.y),
          yaw: at(own.yaw),
          lift: own.lift && at(own.lift),
        }),
        speed: at(own.speed),
        hitsWall: at(own.hits_wall) > 0,
      };
    }),
  );
}

/** @param {Preview} preview @param {Vehicle} vehicle @returns {Part[]} */
function exactly({ frames, ghosts }, vehicle, weight = 1) {
  const path = frames.vehicles.find((each) => each.id === vehicle.id);
  const end = ghosts.find((each) => each.id === vehicle.id);
  if (!path || !end) return [];
  const [x, y] = [path.x.map((x) => x - vehicle.x), path.y.map((y) => y - vehicle.y)];
  const poses = posesOf(vehicle, { x, y, yaw: path.yaw, lift: end.lift });
  return [{ weight, poses, speed: end.speed, hitsWall: end.hits_wall }];
}

/** @param {Vehicle} vehicle @param {Part[]} parts */
function blend(vehicle, parts) {
  const start = { x: 0, y: 0, yaw: vehicle.yaw / 1000, lift: 0 };
  const poses = Array.from({ length: TICKS }, (_, tick) => {
    const sum = { x: vehicle.x / 1000, y: vehicle.y / 1000, yaw: 0, lift: 0 };
    for (const { weight, poses } of parts) {
      const reached = ((tick + 1) * poses.length) / TICKS;
      const next = Math.ceil(reached) - 1;
      const [from, to, share] = [poses[next - 1] ?? start, poses[next], reached - next];
      for (const key of /** @type {const} */ (["x", "y", "yaw", "lift"]))
        sum[key] += weight * (from[key] + (to[key] - from[key]) * share);
    }
    return sum;
  });
  const speed = parts.reduce((sum, part) => sum + part.weight * part.speed, 0);
  const wallShare = parts.reduce((sum, part) => sum + part.weight * Number(part.hitsWall), 0);
  return { poses, speed, hitsWall: wallShare > 0.5 };
}

export class Ghosts {
  #turn = 0;
  /** The orders in each unanswered preview, by id. @type {Map<number | undefined, VehicleOrders[]>} */
  #asked = new Map();
  /** By `brakesOf`. A grid that has been asked for is undefined until it comes. @type {Map<string, Grid | undefined>} */
  #grids = new Map();
  /** The last answer. @type {{ vehicleOrders: VehicleOrders[], preview: Preview } | undefined} */
  #exact;
  #followed = { text: "", brakes: "" };
  /** Since when the orders have differed from those of the last answer. */
  #changedMs = Infinity;
  #timer = 0;
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** The warnings and the guns' chances, for the orders at which the controls last rested. */
  get preview() {
    return this.#exact?.preview;
  }

  /** Whether the controls have been moving for so long that `preview` says nothing of them. */
  get isOutdated() {
    return performance.now() > this.#changedMs + OUTDATED_AFTER_MS;
  }

  /** How a car's ghost ends the turn. @param {Vehicle} car */
  endOf(car) {
    return this.isOutdated ? undefined : this.preview?.ghosts.find((each) => each.id === car.id);
  }

  /** @param {Message} message */
  onMessage(message) {
    if (["prompt", "resolved", "over"].includes(message.type)) {
      this.#turn = message.type === "prompt" ? message.turn : 0;
      [this.#exact, this.#followed.text, this.#changedMs] = [undefined, "", Infinity];
      clearTimeout(this.#timer);
      this.#asked.clear();
      this.#grids.clear();
    }
    const vehicleOrders = this.#asked.get(message.id);
    if (!vehicleOrders) return;
    this.#asked.delete(message.id);
    const brakes = brakesOf(vehicleOrders);
    if (message.type === "preview") {
      this.#exact = { vehicleOrders, preview: message.preview };
      if (message.preview.grid) this.#grids.set(brakes, message.preview.grid);
      const isCurrent = JSON.stringify(vehicleOrders) === this.#followed.text;
      this.#changedMs = isCurrent ? Infinity : performance.now();
    } else if (!this.#grids.get(brakes)) this.#grids.delete(brakes);
  }

  /** Requests the previews that the orders need. Call it whenever they may have changed. @param {VehicleOrders[]} vehicleOrders */
  follow(vehicleOrders) {
    const [text, brakes] = [JSON.stringify(vehicleOrders), brakesOf(vehicleOrders)];
    if (!this.#turn || vehicleOrders.length === 0 || text === this.#followed.text) return;
    const isUrgent = !this.#followed.text || brakes !== this.#followed.brakes;
    this.#followed = { text, brakes };
    this.#changedMs = Math.min(this.#changedMs, performance.now());
    clearTimeout(this.#timer);
    if (isUrgent) this.#ask(vehicleOrders);
    else this.#timer = setTimeout(() => this.#ask(vehicleOrders), REST_MS);
  }

  /** @param {VehicleOrders[]} vehicleOrders */
  #ask(vehicleOrders) {
    const [brakes, orders] = [brakesOf(vehicleOrders), { vehicles: vehicleOrders }];
    const grid = !this.#grids.has(brakes);
    if (grid) this.#grids.set(brakes, undefined);
    const id = this.#context.connection.send({ type: "preview", turn: this.#turn, orders, grid });
    this.#asked.set(id, vehicleOrders);
  }

  /**
   * A pose for each tick, the speed at the end in mm/s, the driver's error in metres, and any warning.
   * @param {Vehicle} vehicle @param {VehicleOrders} controls
   */
  of(vehicle, controls) {
    if (!this.#exact) return;
    const { preview, vehicleOrders } = this.#exact;
    const known = vehicleOrders.find((each) => each.id === vehicle.id);
    const grid = this.#grids.get(this.#followed.brakes);
    const parts = grid ? nearest(grid, vehicle, controls) : exactly(preview, vehicle);
    if (parts.length === 0) return;
    if (grid && known && Boolean(known.handbrake) === Boolean(controls.handbrake)) {
      const gap = Math.hypot(known.steer - controls.steer, known.throttle - controls.throttle);
      const trust = Math.max(0, 1 - gap / CORRECTION_REACH);
      parts.push(...exactly(preview, vehicle, trust), ...nearest(grid, vehicle, known, -trust));
    }
    const { poses, speed, hitsWall } = blend(vehicle, parts);
    const end = preview.ghosts.find((each) => each.id === vehicle.id);
    const { error = 0, advice } = end ?? {};
    const warning = this.isOutdated ? (hitsWall ? "WALL" : null) : advice?.warning;
    return {
      poses,
      speed,
      error: error / 1000,
      warning,
      end: this.#changedMs === Infinity ? end : undefined,
    };
  }
}
