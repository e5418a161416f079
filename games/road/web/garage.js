// The gang: its people and cars, and what can be hired and bought.

import { el, h } from "../../dom.js";
import { homeScreen } from "../../lobby/home.js";
import { bar, button, panel, select } from "../../widgets.js";
import { listed, ordinal, timeLeft, title } from "../../words.js";
import { carPicture } from "./showroom.js";
/** @import { Act } from "../../lobby/home.js" */
/** @import { Gang, HomeFaces, Member, Recruit } from "./types.js" */

/** @param {number} amount */
const dollars = (amount) => `$${amount.toLocaleString("en")}`;

/** @param {Member | Recruit} person */
const skills = ({ name, driving, gunnery, speed }) => [
  el("h3", name),
  el("p.quiet", `Driving ${driving} · gunnery ${gunnery} · speed ${speed}`),
];

/** @param {HomeFaces} armour */
function plating(armour) {
  const sides = Object.entries(armour).map((side) => side.join("\u00a0"));
  return el("p.quiet", `Armour: ${sides.join(", ")}`);
}

/** @param {Gang["results"][number]} result */
function lastMatch({ mode, won, place, prize, killed, wounded }) {
  return panel(
    `Your last ${mode}`,
    el("p", `You ${won ? "won" : `came ${ordinal(place)}`}, and earned ${dollars(prize)}.`),
    killed.length > 0 && el("p.bad", `Killed: ${listed(killed)}.`),
    wounded.length > 0 && el("p.bad", `Wounded: ${listed(wounded)}.`),
  );
}

/** @param {Gang["members"][number]} member @param {Act} act */
function crewTile(member, act) {
  const { id, name, health, heals_in_ms, matches_won, matches_played, in_match } = member;
  const healing = heals_in_ms > 0 && !in_match ? `, whole in ${timeLeft(heals_in_ms)}` : "";
  const dismiss = () => act({ do: "dismiss", member: id }, `Dismiss ${name} for good?`);
  return h(
    "li.tile",
    { key: id },
    skills(member),
    bar(health / 100),
    el("p", `Health ${health}${healing}. Won ${matches_won} of ${matches_played}.`),
    button(in_match ? "In a match" : "Dismiss", dismiss, { disabled: Boolean(in_match) }),
  );
}

/** @param {Gang} gang @param {Gang["cars"][number]} car @param {Act} act */
function carTile(gang, car, act) {
  const { id, chassis, hull, engine, flats = [], armour, guns, repair_price, sale_price } = car;
  const mounts = gang.chassis
    .find((each) => each.name === chassis)
    ?.mounts.map((mount) => {
      const fitted = guns.find((gun) => gun.id === mount.id);
      /** @type {[string | null, string][]} */
      const choices = [[null, "Nothing"]];
      for (const { name, price } of gang.weapons) {
        const note =
          name !== fitted?.weapon ? `, ${dollars(price)}` : fitted.broken ? ", broken" : "";
        if (mount.takes.includes(name)) choices.push([name, title(name) + note]);
      }
      const fittedAbout = gang.weapons.find((each) => each.name === fitted?.weapon)?.about;
      const list = select(title(mount.name), choices, fitted?.weapon ?? null, (weapon) => {
        const about = gang.weapons.find((each) => each.name === weapon);
        const question = [
          about && `${title(weapon)}: ${about.about}. Buy it for ${dollars(about.price)}?`,
          fitted && "The gun that is there will be sold.",
        ];
        act({ do: "fit", car: id, mount: mount.id, weapon }, question.filter(Boolean).join(" "));
      });
      return [list, fittedAbout && el("p.quiet", `${fittedAbout}.`)];
    });
  const buttons = [
    repair_price > 0 &&
      button(`Repair, ${dollars(repair_price)}`, () => act({ do: "repair", car: id }), {
        class: "primary",
        disabled: repair_price > gang.money,
      }),
    button(`Sell, ${dollars(sale_price)}`, () =>
      act({ do: "sell", car: id }, `Sell the ${chassis} for ${dollars(sale_price)}?`),
    ),
  ];
  return h(
    "li.tile",
    { key: id },
    carPicture(chassis, id, `car ${id}`),
    el("h3", `${title(chassis)} ${id}`),
    el("p", `Hull ${hull} · engine ${engine}${flats.length > 0 ? ` · ${flats.length} flat` : ""}`),
    plating(armour),
    car.in_match ? el("p", "It is in a match.") : [mounts, el("div.row", buttons)],
  );
}

/** @param {Gang} first */
export const garage = (first) =>
  homeScreen("road", "Garage", first, (gang, act) => {
    /** @param {string} verb @param {string} what @param {number} price @param {object} deed */
    function offer(verb, what, price, deed) {
      const showTheGang = () => scrollTo({ top: 0, behavior: "smooth" });
      const pay = () => act(deed, `${verb} ${what} for ${dollars(price)}?`, showTheGang);
      return button(`${verb}, ${dollars(price)}`, pay, { disabled: price > gang.money });
    }
    /** @param {string} heading @param {import("../../dom.js").Child[]} tiles @param {string} none */
    const section = (heading, tiles, none) =>
      panel(
        heading,
        tiles.length > 0
          ? h("ul.tiles", { class: tiles.length < 4 && "roomy" }, tiles)
          : el("p.quiet", none),
      );
    const crew = gang.members.map((each) => crewTile(each, act));
    const cars = gang.cars.map((each) => carTile(gang, each, act));
    const recruits = gang.recruits.map((each) => {
      const hire = offer("Hire", each.name, each.price, { do: "hire", recruit: each.id });
      return h("li.tile", { key: each.id }, skills(each), hire);
    });
    const showroom = gang.chassis.map(
      ({ name, about, seats, mass_kg, power_kw, hull, armour, mounts, price }, index) =>
        el(
          "li.tile",
          carPicture(name, index, "for sale"),
          el("h3", title(name)),
          el("p", `${about}.`),
          el("p.quiet", `${seats} seats · ${mass_kg} kg · ${power_kw} kW · hull ${hull}`),
          plating(armour),
          el("p.quiet", listed(mounts.flatMap(({ weapon }) => (weapon ? [title(weapon)] : [])))),
          offer("Buy", `the ${name}`, price, { do: "buy", chassis: name }),
        ),
    );
    return {
      balance: dollars(gang.money),
      body: [
        gang.results.slice(0, 1).map(lastMatch),
        section("Crew", crew, "Nobody yet. Your first match brings a rookie."),
        section("Cars", cars, "None. You can always play in a stock car, for half of the prize."),
        section("For sale", showroom, ""),
        section("For hire", recruits, "Nobody is looking for work."),
      ],
    };
  });
