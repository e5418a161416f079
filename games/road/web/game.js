import { listed, title } from "../../words.js";
import { partyPicker } from "./party-picker.js";
import { garage } from "./garage.js";
import { notable } from "./news.js";
import { roadScreen } from "./screen.js";
/** @import { Field, Game } from "../../games.js" */

const CIRCUITS = ["oval", "dirt", "ice"];
/** The first of each is the server's default. @type {Record<string, string[]>} */
const TRACKS = {
  race: CIRCUITS,
  deathrace: CIRCUITS,
  arena: ["yard", "quarry"],
  practice: ["flats", "yard", "quarry", ...CIRCUITS],
};

/** @param {string[]} names @returns {Field["choices"]} */
const titled = (names) => names.map((name) => [name, title(name)]);

/** @type {Game} */
export const road = {
  name: "road",
  about:
    "Race and fight, one second at a time. Set the wheel and the pedal, see where they would put you, and go.",
  icon: "M1 13l2-1.5L6.5 7H15l4 4 4 1.2V16h-1.6a3 3 0 00-5.8 0H8.9a3 3 0 00-5.8 0H1zM7.3 8.5L5.4 11H10V8.5zm4.2 0V11h5.3l-2.5-2.5zM6 15a2 2 0 100 4 2 2 0 000-4zm12.5 0a2 2 0 100 4 2 2 0 000-4z",
  quick: { label: "Race bots", request: { seats: 4, bots: 3, options: { bot_level: "easy" } } },
  seatsMax: 40,
  fields: ({ mode = "race" }) => [
    { key: "mode", label: "Mode", choices: titled(Object.keys(TRACKS)) },
    { key: "track", label: "Track", choices: titled(TRACKS[mode]) },
    {
      key: "bot_level",
      label: "Bots' strength",
      choices: titled(["easy", "medium", "hard", "mixed"]),
    },
    {
      key: "vehicles",
      label: "Cars for each",
      choices: [1, 2, 3, 4].map((count) => [count, String(count)]),
    },
    {
      key: "teams",
      label: "Teams",
      choices: [
        [undefined, "None"],
        [2, "2"],
        [3, "3"],
        [4, "4"],
      ],
    },
  ],
  summary: ({ mode = "race", track }) =>
    `${mode}, ${track?.name ?? (typeof track === "object" ? "custom" : (track ?? TRACKS[mode]?.[0]))}`,
  party: ({ vehicles }) =>
    listed(
      vehicles.map(
        (/** @type {{ chassis: string, driver?: string }} */ { chassis, driver }) =>
          `${driver ?? "A hired hand"} in a ${chassis}`,
      ),
    ),
  entry: partyPicker,
  hasStakes: true,
  home: { name: "Garage", open: garage },
  seconds: () => 1,
  notable,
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
