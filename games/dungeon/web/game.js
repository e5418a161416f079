import { listed } from "../../words.js";
import { notable } from "./narration.js";
import { schedule } from "./moment.js";
import { dungeonScreen } from "./screen.js";
import { townScreen } from "./town.js";
/** @import { Field, Game } from "../../games.js" */

const PLACES = ["Mossy Cave", "Goblin Warren", "Sunken Crypt", "Deep Mines", "Warlock's Vault"];

/** @type {Field} */
const CLOCK = {
  key: "clock",
  label: "While you choose",
  choices: [
    ["wait", "Time waits"],
    ["active", "Time runs on"],
  ],
};

/** @type {Game} */
export const dungeon = {
  name: "dungeon",
  about:
    "Hire a party, equip it, and fight your way down to the warlock, in turns or in real time.",
  icon: "M3 23V2h3.6v3h3.6V2h3.6v3h3.6V2H21v21h-5v-8a4 4 0 00-8 0v8z",
  quick: { label: "Enter the cave", request: { seats: 1 } },
  seatsMax: 4,
  fields: ({ initiative }) => [
    { key: "dungeon", label: "Dungeon", choices: PLACES.map((name, index) => [index, name]) },
    {
      key: "initiative",
      label: "Who acts next",
      choices: [
        ["meter", "Meter"],
        ["turnpoints", "Turn points"],
        ["atb", "Real time"],
      ],
    },
    ...(initiative === "atb" ? [CLOCK] : []),
  ],
  summary: ({ skirmish, dungeon: index, initiative }) =>
    `${skirmish ? "skirmish" : PLACES[index ?? 0]}, ${initiative ?? "meter"}`,
  party: ({ adventurers }) => listed(adventurers),
  home: { name: "Town", open: townScreen },
  seconds: (turn) => schedule(turn).seconds,
  notable,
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
