// The viewer's own camera. It circles a car, or the middle of the track.

import { clamp } from "../../widgets.js";
import { REDUCED_MOTION, turnBetween } from "./common.js";
/** @import { Pose } from "./timeline.js" */

/** @typedef {Pose & { z: number, tilt: number, distance: number }} Viewpoint What is looked at, in which direction, and from how far. */

const TILT = { least: 0.08, most: 1.5 };
const DISTANCE = { least: 7, most: 900 };
/** How fast the camera catches up, for each second. Turning is slower, so that a slide can be seen. */
const EASING = { move: 9, turn: 3, rise: 5 };

export class Camera {
  /** The id of the car that it follows. */
  subject = 0;
  showsAll = false;
  #orbit = 0;
  #tilt = 0;
  #zoom = 1;
  /** What is left of a jump to another subject. */
  #lag = { x: 0, y: 0 };
  #heading = 0;
  #aim = "";
  /** @type {Viewpoint | undefined} */
  #viewpoint;
  #usual;
  #whole;

  /** @param {{ tilt: number, distance: number }} usual @param {Viewpoint} whole */
  constructor(usual, whole) {
    this.#usual = usual;
    this.#whole = whole;
  }

  /** @param {number} subject */
  follow(subject) {
    this.subject = subject;
    if (this.showsAll) this.toggleWhole();
  }

  toggleWhole() {
    this.showsAll = !this.showsAll;
    this.reset();
  }

  reset() {
    [this.#orbit, this.#tilt, this.#zoom] = [turnBetween(this.#orbit, 0) + this.#orbit, 0, 1];
  }

  /** In radians. @param {number} round @param {number} up */
  turn(round, up) {
    const { tilt } = this.showsAll ? this.#whole : this.#usual;
    this.#orbit += round;
    this.#tilt = clamp(this.#tilt + up, TILT.least - tilt, TILT.most - tilt);
  }

  /** @param {number} factor Over 1 moves away. */
  zoom(factor) {
    const { distance } = this.showsAll ? this.#whole : this.#usual;
    const [least, most] = [DISTANCE.least / distance, Math.max(DISTANCE.most / distance, 1)];
    this.#zoom = clamp(this.#zoom * factor, least, most);
  }

  get #aimNow() {
    return this.showsAll ? "all" : `car ${this.subject}`;
  }

  /** @param {Pose} pose The subject's. @param {number} seconds @returns {Viewpoint} */
  advance(pose, seconds) {
    const wanted = this.showsAll ? this.#whole : { z: 0, ...pose, ...this.#usual };
    const eased = (/** @type {number} */ rate) =>
      this.#viewpoint ? 1 - Math.exp(-rate * seconds) : 1;
    // With reduced motion, the view cuts to another car or the map, and does not fly there.
    const [move, turn] = [REDUCED_MOTION.matches ? 1 : eased(EASING.move), eased(EASING.turn)];
    const isCut = REDUCED_MOTION.matches && this.#aim !== this.#aimNow;
    const last = this.#viewpoint ?? wanted;
    if (this.#aimNow !== this.#aim) this.#lag = { x: last.x - wanted.x, y: last.y - wanted.y };
    const orbit = last.yaw - this.#heading;
    this.#aim = this.#aimNow;
    this.#lag = { x: this.#lag.x * (1 - move), y: this.#lag.y * (1 - move) };
    this.#heading += turnBetween(this.#heading, wanted.yaw) * (isCut ? 1 : turn);
    return (this.#viewpoint = {
      x: wanted.x + this.#lag.x,
      y: wanted.y + this.#lag.y,
      z: last.z + (wanted.z - last.z) * (isCut ? 1 : eased(EASING.rise)),
      yaw: this.#heading + orbit + (this.#orbit - orbit) * move,
      tilt: last.tilt + (wanted.tilt + this.#tilt - last.tilt) * move,
      distance: last.distance + (wanted.distance * this.#zoom - last.distance) * move,
    });
  }

  /** Returns whether it handled the key. @param {string} key */
  key(key) {
    /** @type {Record<string, (() => void) | undefined>} */
    const deeds = {
      a: () => this.turn(-0.2, 0),
      d: () => this.turn(0.2, 0),
      w: () => this.turn(0, 0.1),
      s: () => this.turn(0, -0.1),
      "+": () => this.zoom(0.8),
      "=": () => this.zoom(0.8),
      "-": () => this.zoom(1.25),
      h: () => this.reset(),
      o: () => this.toggleWhole(),
    };
    deeds[key]?.();
    return key in deeds;
  }
}
