// The wheel and the pedal, which are dragged.

import { update } from "../../app.js";
import { el, h } from "../../dom.js";
import { icon } from "../../widgets.js";
import { stopFling } from "./gestures.js";

/** The drag from the centre to full lock. */
const WHEEL_PIXELS = 130;
/** A finger cannot get nearer than this to the screen's edge. */
const EDGE_PIXELS = 12;
/** A dial this near to its middle snaps to it. */
const NOTCH = 0.04;
const WHEEL =
  "M12 1a11 11 0 100 22 11 11 0 000-22zm0 2.6a8.4 8.4 0 018.2 6.6h-5L14 9h-4l-1.2 1.2h-5A8.4 8.4 0 0112 3.6zM3.7 13h5l2 2.5v4.8A8.4 8.4 0 013.7 13zm16.6 0a8.4 8.4 0 01-7 7.3v-4.8l2-2.5z";

/**
 * @param {string} name @param {number} value @param {string} words
 * @param {(now: PointerEvent, press: PointerEvent, box: DOMRect) => number} read
 * @param {(value: number) => void} set
 * @param {import("../../dom.js").Child} face
 */
function dial(name, value, words, read, set, face) {
  /** @param {PointerEvent & { currentTarget: HTMLElement }} press */
  function onpointerdown(press) {
    const [element, box] = [press.currentTarget, press.currentTarget.getBoundingClientRect()];
    element.setPointerCapture(press.pointerId);
    element.onpointermove = (now) => {
      const wanted = read(now, press, box);
      set(Math.abs(wanted) < NOTCH ? 0 : wanted);
      update();
    };
    element.onlostpointercapture = () => (element.onpointermove = null);
    element.onpointermove(press);
  }
  const ondblclick = () => (set(0), update());
  const props = {
    role: "slider",
    tabindex: 0,
    "aria-label": name,
    "aria-valuemin": -1,
    "aria-valuemax": 1,
    "aria-valuenow": value,
    "aria-valuetext": words,
    "--value": value,
    onpointerdown,
    ondblclick,
    ontouchmove: stopFling,
  };
  const slider = h(`div.${name.toLowerCase()}`, props, face);
  return el("div.dial", slider, h("span", { "aria-hidden": true }, words));
}

/** @param {number} value @param {string[]} words For below zero, zero and above. */
const reading = (value, words) =>
  value === 0 ? words[1] : `${words[Math.sign(value) + 1]} ${Math.round(Math.abs(value) * 100)}`;

/** Where the screen's edge is near, the wheel turns faster, so that one drag still reaches full lock. @param {number} steer @param {number} from @param {number} to */
function turned(steer, from, to) {
  const [room, rest] = to < from ? [from, 1 + steer] : [innerWidth - from, 1 - steer];
  return steer + (to - from) * Math.max(1 / WHEEL_PIXELS, rest / Math.max(room - EDGE_PIXELS, 1));
}

/** @param {number} steer @param {(steer: number) => void} set */
export const wheel = (steer, set) =>
  dial(
    "Wheel",
    steer,
    reading(steer, ["Left", "Straight", "Right"]),
    (now, press) => turned(steer, press.x, now.x),
    set,
    icon(WHEEL),
  );

/** @param {number} throttle @param {(throttle: number) => void} set */
export const pedal = (throttle, set) =>
  dial(
    "Pedal",
    throttle,
    reading(throttle, ["Brake", "Coast", "Gas"]),
    (now, _, box) => 1.2 - (2.4 * (now.y - box.top)) / box.height,
    set,
    h("i"),
  );
