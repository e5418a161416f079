// What a match sounds like from one car. Between turns time stands still, and so there is silence.

import { TICKS, inMetres, isDriving } from "../common.js";
import { Synthesizer } from "./synthesizer.js";
/** @import { Timeline } from "../timeline.js" */
/** @import { Event, Vehicle } from "../types.js" */
/** @import { Burst } from "./synthesizer.js" */

/** @type {Record<string, Burst | undefined>} */
const BURSTS = {
  machine_gun: { hertz: 1500, seconds: 0.07, volume: 0.5, count: 4 },
  rifle: { hertz: 2600, seconds: 0.3, volume: 0.7 },
  pipe_gun: { hertz: 1900, seconds: 0.06, volume: 0.35, count: 2 },
  heavy_gun: { hertz: 1000, seconds: 0.1, volume: 0.7, count: 3 },
  chain_gun: { hertz: 1700, seconds: 0.04, volume: 0.6, count: 8 },
  cannon: { hertz: 600, seconds: 0.6, volume: 1.2 },
  rail_gun: { hertz: 3600, seconds: 0.5, volume: 0.9 },
  rocket: { hertz: 900, seconds: 0.8, volume: 0.5 },
  flamethrower: { hertz: 500, seconds: 0.7, volume: 0.5 },
  explosion: { hertz: 420, seconds: 1.3, volume: 1.6 },
  crash: { hertz: 1100, seconds: 0.25, volume: 0.9 },
  landed: { hertz: 260, seconds: 0.3, volume: 1.4 },
  overturned: { hertz: 700, seconds: 0.18, volume: 0.9, count: 3 },
};
/** The impact that sounds at full volume, in mm/s. */
const IMPACT_MAX = 9000;
/** A sound is half as loud at this many metres. */
const HALVED_AT = 30;
/** A pile-up would otherwise start dozens at once. */
const BURSTS_A_FRAME = 4;
/** The speed that each gear covers, in m/s. */
const GEAR = 11;
/** The engine's lowest note, in hertz. @type {Record<string, number | undefined>} */
const NOTES = { buggy: 62, muscle: 36, pickup: 40, van: 33 };

export class Soundtrack {
  #synthesizer = new Synthesizer();
  #timeline;

  /** @param {Timeline} timeline */
  constructor(timeline) {
    this.#timeline = timeline;
  }

  /** @param {Vehicle} listener @param {number} ticks How far the playhead has just moved. */
  play(listener, ticks) {
    const timeline = this.#timeline;
    // A seek or a skip passes over its events.
    if (ticks > TICKS / 2) return;
    const { speed, ahead } = timeline.motion(listener);
    const gears = Math.abs(speed) / GEAR;
    const revs = gears < 1 ? gears : 0.45 + 0.55 * (gears % 1);
    const isRunning = isDriving(listener) && typeof listener.righting_ms !== "number";
    this.#synthesizer.drive({
      hertz: (NOTES[listener.chassis] ?? 46) * (1 + 1.7 * revs),
      engine: isRunning ? (ahead > 0.3 ? 1 : 0.5) : 0,
      tyres: timeline.skids(listener, Math.floor(timeline.now))
        ? Math.min(1, Math.abs(speed) / 12)
        : 0,
    });
    const heard = timeline
      .recent(ticks)
      .flatMap(({ event }) => this.#burstOf(event, listener) ?? []);
    for (const burst of heard
      .sort((one, other) => other.volume - one.volume)
      .slice(0, BURSTS_A_FRAME))
      this.#synthesizer.burst(burst);
  }

  /** @param {Event} event @param {Vehicle} listener @returns {Burst | undefined} */
  #burstOf(event, listener) {
    const timeline = this.#timeline;
    const burst = BURSTS[event.kind === "shot" ? event.weapon : event.kind];
    if (!burst || "fight" in event) return;
    const from =
      event.kind === "explosion"
        ? inMetres(event)
        : timeline.pose(timeline.view.vehicles[event.vehicle]);
    const here = timeline.pose(listener);
    const force = "impact" in event ? Math.min(1, event.impact / IMPACT_MAX) : 1;
    return {
      ...burst,
      volume:
        (burst.volume * force) / (1 + Math.hypot(from.x - here.x, from.y - here.y) / HALVED_AT),
    };
  }

  close() {
    this.#synthesizer.close();
  }
}
