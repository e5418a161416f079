import { partyPicker } from "./party-picker.js";
import { garage } from "./garage.js";
import { roadScreen } from "./screen.js";

/** @type {import("../../games.js").GameModule} */
export default {
  icon: "M1 13l2-1.5L6.5 7H15l4 4 4 1.2V16h-1.6a3 3 0 00-5.8 0H8.9a3 3 0 00-5.8 0H1zM7.3 8.5L5.4 11H10V8.5zm4.2 0V11h5.3l-2.5-2.5zM6 15a2 2 0 100 4 2 2 0 000-4zm12.5 0a2 2 0 100 4 2 2 0 000-4z",
  partyPicker,
  hasStakes: true,
  home: { name: "Garage", open: garage },
  turnSeconds: () => 1,
  screen: roadScreen,
  keys: [
    ["← →", "Steer. With Shift, finely"],
    [", .", "Full lock, left or right"],
    ["↑ ↓", "More gas; less, then brake"],
    ["C, G, B", "Centre the wheel, full gas, full brake"],
    ["Space", "Handbrake"],
    ["Enter", "Go, or skip the turn that is playing"],
    ["E, Z, V", "Aim at the next rival, hold fire, aim every car at its nearest"],
    ["1 to 4", "Aim one gun alone"],
    ["N, F", "Your next car; follow any car"],
    ["A D W S", "Orbit and tilt, as dragging does"],
    ["+ −", "Zoom, as scrolling does"],
    ["O, H", "The whole track; back behind the car"],
  ],
  resignQuestion: "Resign? Your cars pull up, and you win no prize.",
};
