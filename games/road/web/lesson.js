// The few steps of teaching in a first race. They never stand in the way of a control.

import { el, h } from "../../dom.js";
import { button } from "../../widgets.js";
/** @import { Cockpit } from "./cockpit.js" */
/** @import { VehicleOrders } from "./types.js" */

/** @param {string} keys */
const orPress = (keys) => (matchMedia("(hover: none)").matches ? "" : `, or press ${keys}`);

/** @type {{ control: string, text: string, isDone: (orders: VehicleOrders, speed: number) => boolean }[]} */
const STEPS = [
  {
    control: "pedal",
    text: `Drag the pedal up${orPress("↑")}. The ghost ahead shows where you will be in one second.`,
    isDone: ({ throttle = 0 }) => throttle > 0,
  },
  {
    control: "wheel",
    text: `Drag the wheel a little${orPress("← or →")}, and watch the ghost follow.`,
    isDone: ({ steer = 0 }, speed) => steer !== 0 || speed > 0,
  },
  {
    control: "go",
    text: "Press Go when the ghost is where you want it. Every car then drives for one second.",
    isDone: (_, speed) => speed > 0,
  },
  {
    control: "",
    text: "The controls stay as you left them. Follow the arrows, and brake when a red warning tells you to.",
    isDone: () => false,
  },
];

/** @param {Cockpit} cockpit */
export function lesson(cockpit) {
  let reached = 0;

  function end() {
    reached = STEPS.length;
    history.replaceState({ ...history.state, teaches: false }, "");
  }

  return () => {
    const { car } = cockpit;
    if (!car) return null;
    while (STEPS[reached]?.isDone(cockpit.ordersFor(car), car.speed)) reached++;
    const step = STEPS[reached];
    if (!step) return null;
    const isLast = reached === STEPS.length - 1;
    return h(
      "section.glass.lesson",
      { class: `about-${step.control}`, "aria-label": "Lesson" },
      h("p", { "aria-live": "polite" }, el("b", `${reached + 1} of ${STEPS.length}. `), step.text),
      button(isLast ? "Got it" : "No tips", end),
    );
  };
}
