// The canvas, and the order in which a frame is drawn on it.

import { drawCar, footprint, liftOf } from "./cars.js";
import { Effects } from "./effects.js";
import { drawLabels, drawOnTheGround } from "./guides.js";
import { Land } from "./land.js";
import { minimap } from "./minimap.js";
import { Pen } from "./pen.js";
import { scenery, trees } from "./scenery.js";
import { skidMarks } from "./skids.js";
import { drawHazards, drawProp } from "./things.js";
/** @import { Viewpoint } from "../camera.js" */
/** @import { Course } from "../types.js" */
/** @import { Hills } from "../terrain/hills.js" */
/** @import { Timeline } from "../timeline.js" */
/** @import { Guides, Handle } from "./guides.js" */

/** Finer screens than this gain little, and cost much. */
const DENSITY_MAX = 2;

/** @param {Course} scene @param {Timeline} timeline @param {() => void} onLoad Called when `hills` is ready. */
export function trackCanvas(scene, timeline, onLoad) {
  const canvas = Object.assign(document.createElement("canvas"), {
    role: "img",
    ariaLabel: "The track",
  });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  const land = new Land(scene);
  const drawScenery = scenery(land);
  const drawSkids = skidMarks(timeline);
  const effects = new Effects(timeline, land);
  const drawMap = minimap(land);
  /** @type {Handle[]} */
  let handles = [];
  let [width, height, drawn] = [0, 0, ""];
  /** @type {Hills | undefined} */
  let hills;
  const { terrain } = scene;
  if (terrain)
    void import("../terrain/hills.js").then(({ Hills }) => {
      hills = new Hills(land, terrain, trees(land));
      onLoad();
    });
  new ResizeObserver(([{ contentRect }]) => ({ width, height } = contentRect)).observe(canvas);

  /** @param {Pen} pen @param {Guides} guides */
  function draw(pen, guides) {
    const { vehicles, hazards, props } = timeline.present();
    const cars = vehicles.map((vehicle) => ({ vehicle, pose: timeline.pose(vehicle) }));
    (hills ?? land).draw(pen);
    // Puffs of dust are soft already, and smoothing them is slow without a graphics card.
    ctx.imageSmoothingEnabled = false;
    drawSkids(pen);
    drawHazards(pen, hazards);
    drawOnTheGround(pen, guides, cars);
    hills?.drawFlights(pen, guides.ghosts);
    const shadows = [];
    for (const { vehicle, pose } of cars) {
      const lift = liftOf(pen, pose);
      const spot = pen.spot(pose.x, pose.y, lift, 4 + lift);
      if (!spot) continue;
      const aside = 0.2 + lift / 3;
      shadows.push(footprint(vehicle, { ...pose, x: pose.x + aside, y: pose.y + aside }, 0.15));
      pen.stand(
        pose.x,
        pose.y,
        () => drawCar(pen, vehicle, pose, timeline.motion(vehicle), spot.scale),
        lift + 2.2,
      );
    }
    pen.paint("#00000050", shadows);
    for (const prop of props) {
      const at = timeline.whereIs(prop);
      const spot = pen.spot(at.x, at.y, 0, 2);
      if (spot) pen.stand(at.x, at.y, () => drawProp(pen, prop, at, spot.scale), 1);
    }
    drawScenery(pen);
    effects.draw(pen, vehicles);
    pen.drawStanding();
    effects.drawFlashes(pen);
    handles = drawLabels(pen, guides, cars);
    drawMap(pen, cars, guides.subject);
  }

  return {
    canvas,
    bounds: land.bounds,
    hills: () => hills,

    /**
     * Draws, unless it would be the same picture: between turns a laptop's fan should rest.
     * @param {number} seconds @param {Viewpoint} viewpoint @param {() => Guides} guides @param {string} version It changes with the guides.
     */
    frame(seconds, viewpoint, guides, version) {
      if (terrain && !hills) return;
      const density = Math.min(devicePixelRatio, DENSITY_MAX);
      const camera = Object.values(viewpoint).map((value) => value.toFixed(3));
      const picture = [width, height, density, version, timeline.now, ...camera].join();
      if ((!effects.advance(seconds) && picture === drawn) || width * height === 0) return;
      drawn = picture;
      const pixels = { width: Math.round(width * density), height: Math.round(height * density) };
      if (canvas.width !== pixels.width || canvas.height !== pixels.height)
        Object.assign(canvas, pixels);
      ctx.setTransform(density, 0, 0, density, 0, 0);
      draw(
        hills?.pen(ctx, width, height, viewpoint) ?? new Pen(ctx, width, height, viewpoint),
        guides(),
      );
    },

    /** The car at a point of the canvas. @param {number} x @param {number} y @returns {number | undefined} */
    carAt(x, y) {
      const gap = (/** @type {Handle} */ handle) => Math.hypot(handle.x - x, handle.y - y);
      return handles
        .filter((handle) => gap(handle) < handle.radius)
        .sort((one, other) => gap(one) - gap(other))[0]?.id;
    },
  };
}
