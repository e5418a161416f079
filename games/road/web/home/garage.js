// The tab for the gang's cars, what can be done to them, and those for sale.

import { client, go, link, runAction } from "../../../app.js";
import { el, h } from "../../../dom.js";
import { button, panel, select } from "../../../widgets.js";
import { listed, title } from "../../../words.js";
import { REDUCED_MOTION } from "../common.js";
import { cargoOf } from "./market.js";
import { dollars, offerButton, terms, tilePanel, whyNot } from "./offers.js";
import { carPicture } from "./showroom.js";
/** @import { Act } from "../../../lobby/home.js" */
/** @import { ChassisOffer, Figures, Gang, OwnCar, Slot } from "../types.js" */
/** @import { Desk } from "./home.js" */

const TEST_DRIVE_TURNS = 60;
const TEST_TRACKS = { "Test on dirt": "dunes", "Test on asphalt": "oval" };

/** Buttons for a private practice with hired hands. @param {object} vehicle Its entry. */
function testDrives(vehicle) {
  /** @param {string} track */
  const drive = (track) =>
    runAction(async () => {
      const options = { mode: "practice", track, max_turns: TEST_DRIVE_TURNS };
      const { id, code } = await client.call("POST", "matches", {
        game: "road",
        seats: 1,
        private: true,
        options,
      });
      await client
        .call("POST", `matches/${id}/seats`, { entry: { vehicles: [{ ...vehicle, crew: [] }] } })
        .catch(async (refusal) => {
          await client.call("DELETE", `matches/${id}`);
          throw refusal;
        });
      go(`m/${code}`);
    });
  return Object.entries(TEST_TRACKS).map(([label, track]) => button(label, () => drive(track)));
}

/** @param {Figures} of */
function figures(of) {
  const rows = [
    ["Combat rating", of.combat_rating],
    ["Weight", `${of.mass_kg} of ${of.mass_max_kg} kg`],
    ["Room used", `${of.room_used} of ${of.room}`],
    ["0 to 100 km/h", `${(of.sprint_ms / 1000).toFixed(1)} s`],
    ["Top speed", `${of.top_speed_kmh} km/h`],
    ["Grip on asphalt, dirt", `${of.grip}%, ${of.loose_grip}%`],
  ];
  return el(
    "dl.figures",
    rows.map(([name, value]) => [el("dt", name), el("dd", value)]),
  );
}

/** The one change that the player is considering. */
let considered = { slot: "", label: "" };

/** @param {OwnCar} car @param {Slot} slot @param {Act} act */
function slotField({ id }, { name, fitted, offers }, act) {
  const slot = `${id} ${name}`;
  const chosen = offers.find(({ label }) => considered.slot === slot && considered.label === label);
  /** @type {[string, string][]} */
  const choices = [["", fitted]];
  for (const { label, cost } of offers)
    choices.push([label, cost ? `${label}: ${terms(cost)}` : label]);
  const list = select(name, choices, chosen?.label, (label) => (considered = { slot, label }));
  const done = () => (considered = { slot: "", label: "" });
  const preview = chosen && [
    h("p", { role: "status" }, chosen.effect),
    whyNot(chosen),
    el(
      "div.row",
      offerButton(chosen, chosen.cost < 0 ? "Sell" : "Fit", act, done),
      testDrives({ car: id, trial: [chosen.deed] }),
    ),
  ];
  return h("div.stack", { key: name, class: chosen && "considered" }, list, preview);
}

/** @param {Gang} gang @param {OwnCar} car @param {Act} act */
function carPanel(gang, car, act) {
  const { id, chassis, hull, engine, flats = [], repair_price, sale_price, in_match } = car;
  const repair = () =>
    act({ do: "repair", car: id }, [
      `Repair the ${chassis} for ${dollars(repair_price)}?`,
      "Repair",
    ]);
  const sell = () =>
    act({ do: "sell", car: id }, [
      `Sell the ${chassis}, with all that is fitted, for ${dollars(sale_price)}?`,
      "Sell",
    ]);
  const buttons = [
    repair_price > 0 &&
      button(`Repair, ${dollars(repair_price)}`, repair, {
        class: "primary",
        disabled: repair_price > gang.money,
      }),
    button(`Sell, ${dollars(sale_price)}`, sell),
    testDrives({ car: id, trial: [] }),
  ];
  const summary = el(
    "div.tile",
    carPicture(chassis, id, `car ${id}`),
    el("p", `Hull ${hull} · engine ${engine}${flats.length > 0 ? ` · ${flats.length} flat` : ""}`),
    cargoOf(car) && el("p", `Cargo: ${cargoOf(car)}`),
    figures(car.figures),
    in_match
      ? link(`m/${in_match}`, "It is in a match", { class: "button" })
      : el("div.row", buttons),
  );
  const slots =
    !in_match &&
    el(
      "div.slots",
      car.slots.map((slot) => slotField(car, slot, act)),
    );
  return panel(`${title(chassis)} ${id}`, el("div.workshop", summary, slots));
}

/** @param {Gang} gang @param {ChassisOffer} chassis @param {number} index @param {Act} act */
function saleTile(gang, { name, about, seats, hull, mounts, price, figures: of }, index, act) {
  const showTheCars = () =>
    scrollTo({ top: 0, behavior: REDUCED_MOTION.matches ? "auto" : "smooth" });
  const buy = () =>
    act(
      { do: "buy", chassis: name },
      [`Buy the ${name} for ${dollars(price)}?`, "Buy"],
      showTheCars,
    );
  const guns = listed(mounts.flatMap(({ weapon }) => (weapon ? [title(weapon)] : [])));
  return el(
    "li.tile",
    carPicture(name, index, "for sale"),
    el("h3", title(name)),
    el("p", `${about}.`),
    el("p.quiet", `${seats} seats · hull ${hull} · ${guns}`),
    figures(of),
    el(
      "div.row",
      button(`Buy, ${dollars(price)}`, buy, { disabled: price > gang.money }),
      testDrives({ stock: name })[0],
    ),
  );
}

/** @param {Gang} gang @param {Desk} desk */
export const garage = (gang, { act }) => [
  gang.cars.length > 0
    ? gang.cars.map((car) => carPanel(gang, car, act))
    : panel("Cars", el("p.quiet", "None. You can always play in a stock car, for less pay.")),
  tilePanel(
    "For sale",
    gang.chassis.map((each, index) => saleTile(gang, each, index, act)),
    "",
  ),
];
