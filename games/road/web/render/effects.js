// Two clocks. Dust, smoke, flames and shots are worked out from the frames just before the playhead
// and nothing else, so they hang still between turns and are right after any seek. Only the flash of an
// explosion burns in real time.

import { REDUCED_MOTION, TICKS, between, inMetres } from "../common.js";
import { along } from "../timeline.js";
import { liftOf } from "./cars.js";
import { offset, scatter } from "./pen.js";
/** @import { Place } from "../common.js" */
/** @import { Surface, Vehicle } from "../types.js" */
/** @import { TimedEvent, Timeline } from "../timeline.js" */
/** @import { Land } from "./land.js" */
/** @import { Pen } from "./pen.js" */

/**
 * Over its life in ticks a puff swells between two radii, rises and drifts, all in metres.
 * @typedef {{ rgb: string, life: number, radii: number[], rise: number, drift: number, alpha: number }} Vapour
 */
/** @type {Record<Surface | "smoke" | "flame" | "blast" | "spark", Vapour>} */
const VAPOURS = {
  asphalt: { rgb: "225 225 230", life: 40, radii: [0.6, 2], rise: 1.2, drift: 1, alpha: 0.4 },
  dirt: { rgb: "226 186 134", life: 48, radii: [0.8, 2.8], rise: 1.4, drift: 1.6, alpha: 0.5 },
  ice: { rgb: "255 255 255", life: 32, radii: [0.5, 1.8], rise: 0.8, drift: 1.4, alpha: 0.6 },
  smoke: { rgb: "30 29 32", life: 72, radii: [0.6, 2.2], rise: 6, drift: 1.2, alpha: 0.6 },
  flame: { rgb: "255 112 16", life: 16, radii: [1, 0.5], rise: 1.8, drift: 0.5, alpha: 1 },
  blast: { rgb: "42 38 38", life: 130, radii: [1.3, 2.8], rise: 8, drift: 4, alpha: 0.8 },
  spark: { rgb: "255 236 150", life: 10, radii: [0.35, 0.15], rise: 1.2, drift: 2.2, alpha: 1 },
};
/** @typedef {Place & { z?: number }} Raised Without a `z`, it is on the ground. */

/** The heart of a flame. */
const EMBER = { ...VAPOURS.flame, rgb: "255 238 150", life: 9, radii: [0.6, 0.2] };
const EXHAUST = { ...VAPOURS.asphalt, radii: [0.4, 1.2], drift: 0.3, alpha: 0.7 };
const FLASH_SECONDS = 0.55;
const SHOT_TICKS = 7;
const FAINTEST = 0.05;
/** With more cars than this each makes less, or nobody could see through it. */
const CROWD = 8;
/** Faster than this, in m/s, even rolling wheels throw up dirt. */
const DUSTY_FROM = 5;

/** @type {Map<string, ImageBitmap>} */
const sprites = new Map();

/** A soft disc. @param {string} rgb */
function sprite(rgb) {
  const known = sprites.get(rgb);
  if (known) return known;
  const canvas = new OffscreenCanvas(128, 128);
  const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const fade = (ctx.fillStyle = ctx.createRadialGradient(64, 64, 12, 64, 64, 64));
  [1, 0.85, 0.5, 0].forEach((alpha, stop) => fade.addColorStop(stop / 3, `rgb(${rgb} / ${alpha})`));
  ctx.fillRect(0, 0, 128, 128);
  const image = canvas.transferToImageBitmap();
  sprites.set(rgb, image);
  return image;
}

/** @param {Pen} pen @param {Vapour} vapour @param {Raised} from @param {number} ticks Its age. @param {number} seed */
function puff(pen, { rgb, life, radii, rise, drift, alpha }, from, ticks, seed, z = 0.5) {
  const age = ticks / life;
  if (age >= 1) return;
  const spread = 2 * drift * Math.sqrt(age);
  const x = from.x + (scatter(seed, 1) - 0.5) * spread;
  const y = from.y + (scatter(seed, 2) - 0.5) * spread;
  const radius = radii[0] + (radii[1] - radii[0]) * age;
  const spot = pen.spot(
    x,
    y,
    z +
      (from.z === undefined ? 0 : liftOf(pen, { yaw: 0, ...from })) +
      rise * age * (0.5 + scatter(seed, 3)),
    radius,
  );
  if (!spot) return;
  const pixels = radius * spot.scale;
  // A puff right in front of the camera would blind the player.
  const opacity = alpha * (1 - age) * Math.min(1, (pen.height / 9 / pixels) ** 2);
  if (opacity < FAINTEST) return;
  pen.stand(x, y, () => {
    pen.ctx.globalAlpha = opacity;
    pen.ctx.drawImage(sprite(rgb), spot.x - pixels, spot.y - pixels, 2 * pixels, 2 * pixels);
    pen.ctx.globalAlpha = 1;
  });
}

/** @param {Pen} pen @param {Raised} from @param {number} ticks @param {number} seed */
function fire(pen, from, ticks, seed) {
  puff(pen, VAPOURS.flame, from, ticks, seed, 1.3);
  puff(
    pen,
    EMBER,
    { ...from, ...offset({ ...from, yaw: pen.viewpoint.yaw }, -0.5, 0) },
    ticks,
    seed,
    1.3,
  );
}

export class Effects {
  /** @type {{ x: number, y: number, radius: number, seconds: number }[]} */
  #flashes = [];
  #lastNow;
  /** By tick and car. @type {Map<number, Surface>} */
  #surfaces = new Map();
  #timeline;
  #land;

  /** @param {Timeline} timeline @param {Land} land */
  constructor(timeline, land) {
    this.#timeline = timeline;
    this.#land = land;
    this.#lastNow = timeline.now;
  }

  /** Lights the explosions that the playhead has passed. Returns whether any has burned. @param {number} seconds */
  advance(seconds) {
    const [passed, wasBurning] = [this.#timeline.now - this.#lastNow, this.#flashes.length > 0];
    this.#lastNow = this.#timeline.now;
    this.#flashes = this.#flashes.filter((flash) => (flash.seconds += seconds) < FLASH_SECONDS);
    for (const { event } of passed > 0 && passed <= TICKS ? this.#timeline.recent(passed) : []) {
      if (event.kind !== "explosion" || REDUCED_MOTION.matches) continue;
      const radius = Math.max(event.radius / 1000, 4);
      this.#flashes.push({ ...inMetres(event), radius, seconds: 0 });
    }
    return wasBurning;
  }

  /** @param {Pen} pen @param {Vehicle[]} vehicles */
  draw(pen, vehicles) {
    const thinning = Math.ceil(vehicles.length / CROWD);
    for (const vehicle of vehicles) this.#drawWake(pen, vehicle, thinning);
    for (const timed of this.#timeline.recent(VAPOURS.blast.life))
      this.#drawEvent(pen, timed, vehicles, thinning);
    this.#drawRockets(pen, thinning);
  }

  /** Over everything else. @param {Pen} pen */
  drawFlashes(pen) {
    const { ctx } = pen;
    ctx.globalCompositeOperation = "lighter";
    for (const { x, y, radius, seconds } of this.#flashes) {
      const [spot, age] = [pen.spot(x, y, 1.2, 2 * radius), seconds / FLASH_SECONDS];
      if (!spot) continue;
      ctx.globalAlpha = 1 - age;
      ["255 110 20", "255 245 200"].forEach((rgb, core) => {
        const pixels = radius * spot.scale * (0.7 + Math.sqrt(age)) * (1 - core / 2);
        ctx.drawImage(sprite(rgb), spot.x - pixels, spot.y - pixels, 2 * pixels, 2 * pixels);
      });
    }
    Object.assign(ctx, { globalCompositeOperation: "source-over", globalAlpha: 1 });
  }

  /** @param {Pen} pen @param {Vehicle} car @param {number} thinning */
  #drawWake(pen, car, thinning) {
    const timeline = this.#timeline;
    const { now } = timeline;
    const here = timeline.pose(car);
    if (!pen.spot(here.x, here.y, 0, 40)) return;
    const isWreck = car.status === "wrecked";
    const smokes = isWreck || car.damage?.smoking || car.damage?.burning;
    const burns = isWreck || car.damage?.burning;
    const stride = 2 * thinning;
    const life = (smokes ? VAPOURS.smoke : VAPOURS.dirt).life;
    const [newest, oldest] = [Math.floor(now / stride) * stride, Math.max(0, now - life)];
    for (let born = newest; born > oldest; born -= stride) {
      const pose = timeline.pose(car, born);
      const before = timeline.pose(car, born - 1);
      const seed = born * 256 + car.id;
      const surface = this.#surfaces.get(seed) ?? this.#land.surfaceUnder(pose);
      this.#surfaces.set(seed, surface);
      const isDusty =
        surface === "dirt" &&
        liftOf(pen, pose) < 0.2 &&
        Math.hypot(pose.x - before.x, pose.y - before.y) * TICKS > DUSTY_FROM;
      if (timeline.skids(car, born - 1) || (isDusty && scatter(seed, 4) < 0.6)) {
        const wheel = offset(pose, -car.size[0] / 2400, (born / stride) % 2 ? 0.8 : -0.8);
        puff(pen, VAPOURS[surface], wheel, now - born, seed);
      }
      if (smokes && scatter(seed, 5) < 0.6)
        puff(pen, VAPOURS.smoke, { ...pose, ...offset(pose, 1, 0) }, now - born, seed, 1.2);
      if (burns)
        fire(pen, { ...pose, ...offset(pose, 2.4 * scatter(seed, 6) - 1.4, 0) }, now - born, seed);
    }
    if (this.#surfaces.size > 50_000) this.#surfaces.clear();
  }

  /** @param {Pen} pen @param {TimedEvent} timed @param {Vehicle[]} vehicles @param {number} thinning */
  #drawEvent(pen, { at, event }, vehicles, thinning) {
    const age = this.#timeline.now - at;
    /** @type {(vapour: Vapour, place: Raised, count: number) => void} */
    const burst = (vapour, place, count) => {
      for (let each = 0; each < count; each += thinning)
        puff(pen, vapour, place, age, at * 64 + each, 0.9);
    };
    if (event.kind === "explosion") {
      burst(VAPOURS.blast, inMetres(event), 12);
      return burst({ ...VAPOURS.flame, drift: 3, radii: [2, 1] }, inMetres(event), 8);
    }
    const poseOf = (/** @type {number} */ id) => this.#timeline.pose(vehicles[id], at);
    if (event.kind === "landed" || event.kind === "overturned") {
      const { x, y } = poseOf(event.vehicle);
      return burst(
        { ...VAPOURS[this.#land.surfaceUnder({ x, y })], drift: 5, life: 48, alpha: 0.3 },
        { x, y },
        8,
      );
    }
    if (age > VAPOURS.spark.life) return;
    if (event.kind === "crash" && event.impact > 2000)
      burst(VAPOURS.spark, poseOf(event.vehicle), 8);
    if (event.kind !== "shot" || event.weapon === "rocket") return;
    const [from, target] = [event.vehicle, event.target].map(poseOf);
    const to = event.hit
      ? target
      : offset(target, 8 * scatter(at, 1) - 4, scatter(at, 2) < 0.5 ? 3 : -3);
    if (event.hit) burst(VAPOURS.spark, to, 6);
    if (event.weapon === "flamethrower") {
      for (let each = 1; each <= 16; each += Math.sqrt(thinning))
        fire(pen, between(from, to, each / 16), age, at * 64 + each);
    } else if (age < SHOT_TICKS) {
      const tail = between(from, to, age / SHOT_TICKS);
      const [{ z: high = 0 }, { z: low = 0 }] = [from, target];
      const z = high + ((low - high) * age) / SHOT_TICKS;
      pen.stand(to.x, to.y, () =>
        pen.absolute.outline("#ffe9a0", 2, [tail.x, tail.y, z + 1.3, to.x, to.y, low + 0.9]),
      );
    }
  }

  /** @param {Pen} pen @param {number} thinning */
  #drawRockets(pen, thinning) {
    const { now, playback } = this.#timeline;
    for (let index = Math.max(0, playback.index - 2); index <= playback.index; index++) {
      for (const rocket of playback.turns[index]?.frames?.rockets ?? []) {
        const launch = index * TICKS + rocket.from + 1;
        const isFlown = (/** @type {number} */ frame) => launch + frame <= now;
        for (let frame = 0; frame < rocket.x.length && isFlown(frame); frame += thinning / 2) {
          const height = rocket.z?.[Math.floor(frame)];
          const place = { ...along(rocket, frame), z: height && height / 1000 - 1.2 };
          const age = now - launch - frame;
          const seed = (launch + frame) * 2;
          puff(pen, EXHAUST, place, age, seed, 1.2);
          puff(pen, { ...VAPOURS.flame, life: 2, rise: 0, drift: 0 }, place, age, seed, 1.2);
        }
      }
    }
  }
}
