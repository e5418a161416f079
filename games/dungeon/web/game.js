import { schedule } from "./moment.js";
import { dungeonScreen } from "./screen.js";
import { townScreen } from "./town.js";

/** @type {import("../../games.js").GameModule} */
export default {
  icon: "M3 23V2h3.6v3h3.6V2h3.6v3h3.6V2H21v21h-5v-8a4 4 0 00-8 0v8z",
  home: { name: "Town", open: townScreen },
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
