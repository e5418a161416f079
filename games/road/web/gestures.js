// Dragging, pinching, scrolling and tapping on the view.

/** @import { Camera } from "./camera.js" */

const RADIANS_A_PIXEL = 0.006;
/** A press that moves further is a drag. */
const TAP_PIXELS = 8;

/** @param {HTMLElement} surface @param {Camera} camera @param {(x: number, y: number) => void} tap */
export function listenForGestures(surface, camera, tap) {
  /** @type {Map<number, PointerEvent>} */
  const pointers = new Map();
  let travel = 0;
  const gap = (/** @type {PointerEvent} */ one, /** @type {PointerEvent} */ other) =>
    Math.hypot(one.x - other.x, one.y - other.y) || 1;

  surface.addEventListener("touchmove", stopFling);
  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    travel = pointers.size > 0 ? Infinity : 0;
    pointers.set(event.pointerId, event);
  };
  surface.onpointermove = (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    const other = [...pointers.values()].find((each) => each !== last);
    travel += gap(event, last);
    if (other) camera.zoom(gap(last, other) / gap(event, other));
    else camera.turn((last.x - event.x) * RADIANS_A_PIXEL, (event.y - last.y) * RADIANS_A_PIXEL);
    pointers.set(event.pointerId, event);
  };
  surface.onpointercancel = (event) => pointers.delete(event.pointerId);
  surface.onpointerup = (event) => {
    if (pointers.delete(event.pointerId) && travel < TAP_PIXELS) tap(event.offsetX, event.offsetY);
  };
  surface.onwheel = (event) => {
    event.preventDefault();
    camera.zoom(Math.exp(event.deltaY * 0.0015));
  };
}

/** Chromium takes a quick drag for a fling, and would spend the next tap on stopping it. @param {Event} event */
export const stopFling = (event) => event.preventDefault();
