// The tab for trade: each car's cargo, spare parts, and every town's prices.

import { el, h } from "../../../dom.js";
import { panel, tableRow } from "../../../widgets.js";
import { listed, title } from "../../../words.js";
import { dollars, offerRow } from "./offers.js";
/** @import { Gang, OwnCar } from "../types.js" */
/** @import { Desk } from "./home.js" */

/** @param {OwnCar} car */
export const cargoOf = ({ cargo = {} }) =>
  listed(Object.entries(cargo).map(([good, crates]) => `${crates} ${good}`));

/** @param {Gang} gang */
function prices({ town: here, wasteland: { towns } }) {
  const rows = towns.map(({ name, prices }) =>
    tableRow("td", [
      name === here ? el("strong", title(name)) : title(name),
      ...prices.map(({ buy, sell }) =>
        buy ? el("span.good", `sells ${dollars(buy)}`) : dollars(sell),
      ),
    ]),
  );
  const headings = tableRow("th", ["Town", ...towns[0].prices.map(({ good }) => title(good))]);
  return panel(
    "Prices",
    el(
      "p.quiet",
      "What each town pays for a crate, or asks for what it makes. Every trade moves a price, and it drifts back.",
    ),
    h("div.prices", { tabindex: 0 }, el("table", headings, rows)),
  );
}

/** @param {Gang} gang @param {Desk} desk */
export function market(gang, { act }) {
  const holds = gang.cars.map((car) => {
    const { room, room_used, mass_kg, mass_max_kg } = car.figures;
    const free = `${Math.max(0, room - room_used)} of room and ${Math.max(0, mass_max_kg - mass_kg)} kg`;
    return panel(
      `${title(car.chassis)} ${car.id}`,
      el("p", `It carries ${cargoOf(car) || "nothing"}, and has ${free} to spare.`),
      el(
        "ul.rows.offers",
        car.trades.map((offer) => offerRow(offer, offer.cost > 0 ? "Buy" : "Sell", act)),
      ),
    );
  });
  const spares = gang.spares.map(({ part, count, offer }) =>
    offerRow(offer, "Sell one", act, `${title(part)} × ${count}`),
  );
  return [
    holds.length > 0
      ? holds
      : panel("Cargo", el("p.quiet", "Goods ride in a car of your own, and you have none.")),
    spares.length > 0 && panel("Spare parts", el("ul.rows.offers", spares)),
    prices(gang),
  ];
}
