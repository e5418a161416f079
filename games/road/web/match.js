// What only a match of road needs.

import { partyPicker } from "./party-picker.js";
import { roadScreen } from "./screen.js";

/** @type {Partial<import("../../games.js").GameModule>} */
export default {
  partyPicker,
  turnSeconds: () => 1,
  screen: roadScreen,
  keys: [
    ["← →", "Steer. With Shift, finely"],
    [", .", "Full lock, left or right"],
    ["/", "The same turn of the wheel, the other way"],
    ["↑ ↓", "More gas; less, then brake"],
    ["C, G, B", "Centre the wheel, full gas, full brake"],
    ["Space", "Handbrake"],
    ["Enter", "Go, or skip the turn that is playing"],
    ["E, Z, V", "Aim at the next rival, hold fire, aim every car at its nearest"],
    ["1 to 4", "Aim one gun alone"],
    ["U", "Say who fires that gun"],
    ["N, F", "Your next car; follow any car"],
    ["A D W S", "Orbit and tilt, as dragging does"],
    ["+ −", "Zoom, as scrolling does"],
    ["O, H", "The whole track; back behind the car"],
    ["M", "Sound on or off"],
  ],
  resignQuestion: ({ options }) =>
    options.mode === "scout"
      ? "Resign? In a fight your crew drops its cargo and haul, and runs. If it is caught, the car is lost."
      : "Resign? Your cars pull up, and you win no prize.",
  offersARematch: ({ options }) => !options.ambush,
};
