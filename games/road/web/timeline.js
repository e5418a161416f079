// Where everything is at any moment, read from the frames. Times are in ticks from the first turn that
// is known, and may have a fraction. Lengths are metres.

import { clamp } from "../../widgets.js";
import { TICKS, between, inMetres, turnBetween } from "./common.js";
/** @import { Playback } from "../../match/playback.js" */
/** @import { Sentence } from "../../protocol.js" */
/** @import { Event, Frames, VehiclePath, Prop, PropPath, Vehicle, View } from "./types.js" */

/**
 * `z` is the height of a car's lowest point, and `lift` how far a ghost is above the ground.
 * @typedef {{ x: number, y: number, yaw: number, z?: number, pitch?: number, roll?: number, lift?: number }} Pose
 */
/** @typedef {{ speed: number, turning: number, ahead: number, left: number }} Motion */
/** @typedef {{ at: number, event: Event, sentence?: Sentence }} TimedEvent */

/** Frames are rounded, so motion is taken over several. */
const SPAN = 4;

/** @param {PropPath} trail @param {number} frame With a fraction. */
export function along({ x, y }, frame) {
  const at = clamp(frame, 0, x.length - 1);
  const [before, after, share] = [Math.floor(at), Math.ceil(at), at % 1];
  return {
    x: (x[before] + (x[after] - x[before]) * share) / 1000,
    y: (y[before] + (y[after] - y[before]) * share) / 1000,
  };
}

export class Timeline {
  /** @type {Map<number, VehiclePath>[]} */
  #paths = [];

  /** @param {Playback<View, Event, Frames>} playback */
  constructor(playback) {
    this.playback = playback;
  }

  get now() {
    return this.playback.position * TICKS;
  }

  /** The view at the start of the turn being shown. */
  get view() {
    return this.playback.viewBefore(this.playback.index);
  }

  /** A vehicle's path in the turn in which a tick is played. @param {number} id @param {number} tick */
  #path(id, tick) {
    const index = Math.floor(tick / TICKS);
    const frames = this.playback.turns[index]?.frames;
    if (frames) this.#paths[index] ??= new Map(frames.vehicles.map((path) => [path.id, path]));
    return frames && this.#paths[index].get(id);
  }

  /** @param {Vehicle} vehicle @param {number} time A whole number. */
  #frame(vehicle, time) {
    const tick = clamp(time - 1, 0, Math.max(0, this.playback.turns.length * TICKS - 1));
    const path = this.#path(vehicle.id, tick);
    const frame = tick % TICKS;
    /** @param {"x" | "y" | "yaw" | "z" | "pitch" | "roll"} name */
    const read = (name) => ((path ? path[name]?.[frame] : vehicle[name]) ?? 0) / 1000;
    return {
      x: read("x"),
      y: read("y"),
      yaw: read("yaw"),
      z: read("z"),
      pitch: read("pitch"),
      roll: read("roll"),
    };
  }

  /** @param {Vehicle} vehicle @returns {Pose} */
  pose(vehicle, time = this.now) {
    const from = this.#frame(vehicle, Math.floor(time));
    const share = time - Math.floor(time);
    if (share === 0) return from;
    const to = this.#frame(vehicle, Math.ceil(time));
    const { x, y } = between(from, to, share);
    const angle = (/** @type {"yaw" | "pitch" | "roll"} */ name) =>
      from[name] + turnBetween(from[name], to[name]) * share;
    return {
      x,
      y,
      yaw: angle("yaw"),
      z: from.z + (to.z - from.z) * share,
      pitch: angle("pitch"),
      roll: angle("roll"),
    };
  }

  /** Forward speed, the rate of turning, and acceleration ahead and to the left. @param {Vehicle} vehicle @returns {Motion} */
  motion(vehicle) {
    const [now, then, before] = [0, 1, 2].map((spans) =>
      this.pose(vehicle, this.now - spans * SPAN),
    );
    const [cos, sin, rate] = [Math.cos(now.yaw), Math.sin(now.yaw), TICKS / SPAN];
    const x = (now.x - 2 * then.x + before.x) * rate ** 2;
    const y = (now.y - 2 * then.y + before.y) * rate ** 2;
    return {
      speed: ((now.x - then.x) * cos + (now.y - then.y) * sin) * rate,
      turning: turnBetween(then.yaw, now.yaw) * rate,
      ahead: x * cos + y * sin,
      left: y * cos - x * sin,
    };
  }

  /** Whether the tyres slid in a tick. @param {Vehicle} vehicle @param {number} tick */
  skids(vehicle, tick) {
    return ((this.#path(vehicle.id, tick)?.skid ?? 0) >>> (tick % TICKS)) % 2 === 1;
  }

  /** @param {Prop} prop */
  whereIs(prop) {
    const trail = this.playback.playing?.frames?.props?.find((each) => each.id === prop.id);
    return trail ? along(trail, (this.now % TICKS) - 1) : inMetres(prop);
  }

  /** The events of the last so many ticks, the oldest first. @param {number} ticks @returns {TimedEvent[]} */
  recent(ticks) {
    const { now, playback } = this;
    const first = Math.max(0, Math.floor((now - ticks) / TICKS) - 1);
    const found = [];
    for (let index = first; index <= Math.min(playback.index, playback.turns.length - 1); index++) {
      const { events, log } = playback.turns[index];
      for (const [number, event] of events.entries()) {
        const at = index * TICKS + event.tick + 1;
        if (at <= now && at > now - ticks)
          found.push({ at, event, sentence: log?.find((each) => each.event === number) });
      }
    }
    return found;
  }

  /** The view, with what the turn being shown has done to it so far. */
  present() {
    let { vehicles, hazards = [] } = this.view;
    for (const { event } of this.recent(this.now % TICKS)) {
      if (event.kind === "dropped") hazards = [...hazards, event.hazard];
      if (event.kind === "explosion") hazards = hazards.filter((each) => each.id !== event.hazard);
      if (event.kind === "out")
        vehicles = vehicles.map((each) =>
          each.id === event.vehicle ? { ...each, status: event.status } : each,
        );
    }
    return { vehicles, hazards, props: this.view.props };
  }
}
