// What only a match of dungeon needs.

import { schedule } from "./moment.js";
import { dungeonScreen } from "./screen.js";

/** @type {Partial<import("../../games.js").GameModule>} */
export default {
  turnSeconds: (turn) => schedule(turn).seconds,
  screen: dungeonScreen,
  keys: [
    ["↑ ↓", "Choose"],
    ["Enter", "Pick, or skip what is playing"],
    ["Esc", "Back a menu"],
    ["N", "The next hero who is ready, in real time"],
    ["Tab", "To anyone's card. Enter then looks at them"],
  ],
  resignQuestion: "Resign? In a fight, the trip's loot is lost.",
};
