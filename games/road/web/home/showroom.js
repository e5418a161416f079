// Pictures of cars at rest, for the garage.

import { drawCar, footprint } from "../render/cars.js";
import { Pen } from "../render/pen.js";
/** @import { Vehicle } from "../types.js" */

const [WIDTH, HEIGHT] = [440, 200];
const PARKED = { x: 0, y: 0, yaw: 0 };
const STILL = { speed: 0, turning: 0, ahead: 0, left: 0 };

/** @type {Map<string, HTMLCanvasElement>} */
const pictures = new Map();

/** @param {string} chassis @param {number} paint It picks the colour. @param {string} place Each place needs its own. */
export function carPicture(chassis, paint, place) {
  const known = pictures.get(`${chassis} ${place}`);
  if (known) return known;
  const canvas = Object.assign(document.createElement("canvas"), {
    width: WIDTH,
    height: HEIGHT,
    ariaHidden: "true",
  });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const pen = new Pen(ctx, WIDTH, HEIGHT, { x: 0, y: 0, z: 0, yaw: 2.2, tilt: 0.28, distance: 12 });
  pen.focal = 1.7 * WIDTH;
  const size = [chassis === "buggy" ? 3400 : 4700, 1900];
  const car = /** @type {Vehicle} */ ({ chassis, team: paint, size, status: "driving" });
  pen.fill("#0006", [footprint(car, PARKED, 0.3)]);
  drawCar(pen, car, PARKED, STILL, Infinity);
  pictures.set(`${chassis} ${place}`, canvas);
  return canvas;
}
