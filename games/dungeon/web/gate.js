// The way out of town: where to, under which initiative, and with whom.

import { link } from "../../app.js";
import { el, h } from "../../dom.js";
import { start } from "../../lobby/start.js";
import { aside, bar, button, panel, select } from "../../widgets.js";
import { listed } from "../../words.js";
/** @import { Town } from "./types.js" */

const SYSTEMS = [
  {
    name: "Meter",
    about: "Everyone's bar fills by their dex, and all who are full act.",
    initiative: "meter",
  },
  {
    name: "Turn points",
    about: "Whoever has the most points acts. A quick strike costs fewer.",
    initiative: "turnpoints",
  },
  {
    name: "Real time, waiting",
    about: "Meters fill in real time, which stops while you choose.",
    initiative: "atb",
    clock: "wait",
  },
  {
    name: "Real time, active",
    about: "Meters fill in real time, and monsters do not wait for you.",
    initiative: "atb",
    clock: "active",
  },
];
/** @type {[boolean, string][]} */
const PAUSES = [
  [true, "Meters pause"],
  [false, "Meters fill"],
];

/** @param {Town} town */
function lastTrips({ last_trip, earlier_trips = [], dungeons }) {
  const rows = [...(last_trip ? [last_trip] : []), ...earlier_trips].map((trip) =>
    el(
      "li",
      el("div", el("strong", dungeons[trip.options.dungeon ?? 0].name), trip.changes?.join(" ")),
      link(`m/${trip.match}?replay`, "Replay", { class: "button" }),
    ),
  );
  const earlier = rows.length > 1 && aside("Earlier trips", el("ul.rows", rows.slice(1)));
  return rows.length > 0 && panel("The last trip", el("ul.rows", rows[0]), earlier);
}

/** The settings start as they were on the last trip. @param {Town} first */
export function gate(first) {
  const last = first.last_trip?.options ?? {};
  let system =
    SYSTEMS.find(
      ({ initiative, clock }) =>
        initiative === last.initiative && clock === (last.clock ?? undefined),
    ) ?? SYSTEMS[0];
  let [pauses, seats] = [last.pause_meters ?? true, 1];

  return (/** @type {Town} */ town) => {
    const going = town.adventurers.filter((each) => each.active && !each.in_match);
    const trips = new Set(town.adventurers.flatMap((each) => each.in_match ?? []));
    /** @param {number} dungeon */
    const setOut = (dungeon) => {
      const { initiative, clock } = system;
      const options = { dungeon, initiative, clock, pause_meters: clock && pauses };
      void start({ game: "dungeon", seats, options });
    };
    const deepest = town.dungeons.findLastIndex((each) => each.open);
    const ways = town.dungeons.map(({ name, about, danger, level, explored, open }, index) =>
      h(
        "li.tile",
        { class: !open && "shut" },
        el("h2", name),
        el("p", about),
        el("p.quiet", `Danger ${danger} · for level ${level} · ${explored}% explored`),
        bar(explored / 100),
        open
          ? button("Set out", () => setOut(index), {
              class: index === deepest && "primary",
              "aria-description": name,
            })
          : el("p.quiet", "Shut until the one before is cleared."),
      ),
    );
    const names = listed(going.map(({ name, hp, max_hp }) => `${name} (${hp}/${max_hp})`));
    return [
      [...trips].map((id) => link(`m/${id}`, "Return to your trip", { class: "button primary" })),
      lastTrips(town),
      panel(
        "Your party",
        el("p", going.length > 0 ? `Going: ${names}.` : "Nobody active is at home."),
        el(
          "div.fields",
          select(
            "Who acts next",
            SYSTEMS.map((each) => [each, each.name]),
            system,
            (next) => (system = next),
          ),
          system.clock && select("During an action", PAUSES, pauses, (next) => (pauses = next)),
          select(
            "Players",
            [1, 2, 3, 4].map((count) => [count, String(count)]),
            seats,
            (next) => (seats = next),
          ),
        ),
        el("p.quiet", system.about),
      ),
      el("ul.tiles", ways),
    ];
  };
}
