// Where the player's orders would put their cars. Only the server knows, and its answer takes a round
// trip. So each turn it is asked about a grid of wheel and pedal positions, and until an exact answer
// comes the ghost is blended from the nearest of those.

import { turnBetween } from "./common.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import {  Preview, VehicleOrders, Vehicle } from "./types.js" */
/** @import { Pose } from "./timeline.js" */

/** @typedef {{ vehicleOrders: VehicleOrders[], preview?: Preview }} PreviewRequest */

const STEERS = [-1, -0.6, -0.3, 0, 0.3, 0.6, 1];
const THROTTLES = [-1, 0, 0.5, 1];
const ASK_GAP_MS = 50;
/** An exact answer corrects the blend up to this far away, in wheel and pedal. */
const CORRECTION_REACH = 0.5;

/** The two marks on either side of a value, each with its weight. @param {number[]} marks @param {number} value */
function neighbours(marks, value) {
  const found = marks.findIndex((mark) => mark >= value);
  const above = Math.max(1, found);
  const share = (value - marks[above - 1]) / (marks[above] - marks[above - 1]);
  return [
    { index: above - 1, weight: 1 - share },
    { index: above, weight: share },
  ];
}

export class Ghosts {
  #turn = 0;
  /** @type {Map<number | undefined, PreviewRequest>} */
  #asked = new Map();
  /** For each setting of the handbrakes, by steer and then throttle. @type {Map<string, PreviewRequest[][]>} */
  #grids = new Map();
  /** @type {PreviewRequest[][]} */
  #grid = [];
  /** The last exact answer. @type {PreviewRequest | undefined} */
  #exact;
  #lastAsked = { text: "", ms: 0 };
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** The warnings and the guns' chances. They lag behind the controls by a round trip. */
  get preview() {
    return this.#exact?.preview;
  }

  /** How a car's ghost ends the turn. It too lags by a round trip. @param {Vehicle} car */
  endOf(car) {
    return this.preview?.ghosts.find((each) => each.id === car.id);
  }

  /** @param {Message} message */
  onMessage(message) {
    if (message.type === "prompt" || message.type === "resolved") {
      this.#turn = message.type === "prompt" ? message.turn : 0;
      [this.#grid, this.#exact, this.#lastAsked.text] = [[], undefined, ""];
      this.#asked.clear();
      this.#grids.clear();
    }
    const request = this.#asked.get(message.id);
    if (message.type !== "preview" || !request) return;
    request.preview = message.preview;
    this.#asked.delete(message.id);
    if (![...this.#grids.values()].flat(2).includes(request)) this.#exact = request;
  }

  /** Requests the previews that the orders need. Call it for every frame. @param {VehicleOrders[]} vehicleOrders */
  follow(vehicleOrders) {
    const [text, ms] = [JSON.stringify(vehicleOrders), performance.now()];
    const isDue = text !== this.#lastAsked.text && ms >= this.#lastAsked.ms + ASK_GAP_MS;
    if (!this.#turn || vehicleOrders.length === 0 || !isDue) return;
    this.#lastAsked = { text, ms };
    this.#ask(vehicleOrders);
    const brakes = vehicleOrders.map((each) => Boolean(each.handbrake)).join();
    const row = (/** @type {number} */ steer) =>
      THROTTLES.map((throttle) =>
        this.#ask(vehicleOrders.map((each) => ({ ...each, steer, throttle }))),
      );
    this.#grid = this.#grids.get(brakes) ?? STEERS.map(row);
    this.#grids.set(brakes, this.#grid);
  }

  /** @param {VehicleOrders[]} vehicleOrders */
  #ask(vehicleOrders) {
    /** @type {PreviewRequest} */
    const request = { vehicleOrders };
    const orders = { vehicles: vehicleOrders };
    const id = this.#context.connection.send({ type: "preview", turn: this.#turn, orders });
    this.#asked.set(id, request);
    return request;
  }

  /** @param {VehicleOrders} controls */
  #blend({ steer, throttle }, scale = 1) {
    return neighbours(STEERS, steer).flatMap((across) =>
      neighbours(THROTTLES, throttle).map((down) => ({
        preview: this.#grid[across.index]?.[down.index].preview,
        weight: across.weight * down.weight * scale,
      })),
    );
  }

  /**
   * A pose for each tick, and the speed at the end in mm/s.
   * @param {Vehicle} vehicle @param {VehicleOrders} controls
   * @returns {{ poses: Pose[], speed: number } | undefined}
   */
  of(vehicle, controls) {
    const known = this.#exact?.vehicleOrders.find((each) => each.id === vehicle.id);
    let parts = this.#blend(controls);
    if (parts.some((part) => !part.preview)) parts = [{ preview: this.preview, weight: 1 }];
    else if (known && Boolean(known.handbrake) === Boolean(controls.handbrake)) {
      const gap = Math.hypot(known.steer - controls.steer, known.throttle - controls.throttle);
      const trust = 1 - gap / CORRECTION_REACH;
      const correction = [{ preview: this.preview, weight: trust }, ...this.#blend(known, -trust)];
      if (trust > 0 && correction.every((part) => part.preview)) parts.push(...correction);
    }
    /** @type {Pose[]} */
    const poses = [];
    let speed = 0;
    for (const { preview, weight } of parts) {
      const path = preview?.frames.vehicles.find((each) => each.id === vehicle.id);
      if (!path) return;
      speed += weight * (preview?.ghosts.find((each) => each.id === vehicle.id)?.speed ?? 0);
      // Unwrapped, or a blend across ±π would point backwards.
      let yaw = vehicle.yaw / 1000;
      path.x.forEach((x, tick) => {
        const pose = (poses[tick] ??= { x: 0, y: 0, yaw: 0 });
        yaw += turnBetween(yaw, path.yaw[tick] / 1000);
        pose.x += (weight * x) / 1000;
        pose.y += (weight * path.y[tick]) / 1000;
        pose.yaw += weight * yaw;
      });
    }
    return { poses, speed };
  }
}
