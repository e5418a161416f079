// The gang: its people and cars, and what can be hired and bought.

import { link } from "../../app.js";
import { el, h } from "../../dom.js";
import { homeScreen } from "../../lobby/home.js";
import { aside, bar, button, panel, select } from "../../widgets.js";
import { listed, ordinal, spelled, timeLeft, title } from "../../words.js";
import { REDUCED_MOTION } from "./common.js";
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

/** @param {Gang["results"]} results */
function lastMatches(results) {
  const rows = results.map(({ match, mode, won, place, changes = [] }) =>
    el(
      "li",
      el(
        "div",
        el("strong", `${title(mode)}: you ${won ? "won" : `came ${ordinal(place)}`}`),
        changes.join(" "),
      ),
      link(`m/${match}?replay`, "Replay", { class: "button" }),
    ),
  );
  const earlier = rows.length > 1 && aside("Earlier matches", el("ul.rows", rows.slice(1)));
  return rows.length > 0 && panel("Your last match", el("ul.rows", rows[0]), earlier);
}

/** @param {Gang["members"][number]} member @param {Act} act */
function crewTile(member, act) {
  const { id, name, health, heals_in_ms, matches_won, matches_played, in_match } = member;
  const healing = heals_in_ms > 0 && !in_match ? `, whole in ${timeLeft(heals_in_ms)}` : "";
  const dismiss = () =>
    act({ do: "dismiss", member: id }, [`Dismiss ${name} for good?`, "Dismiss"]);
  return h(
    "li.tile",
    { key: id },
    skills(member),
    bar(health / 100),
    el("p", `Health ${health}${healing}. Won ${matches_won} of ${matches_played}.`),
    button(in_match ? "In a match" : "Dismiss", dismiss, { disabled: Boolean(in_match) }),
  );
}

/** @param {number} cost */
const terms = (cost) => (cost < 0 ? `you get ${dollars(-cost)}` : `you pay ${dollars(cost)}`);

/** The gun that is chosen in each mount's list, until it is fitted. @type {Map<string, string | null>} */
const chosenGuns = new Map();

/** @param {Gang} gang @param {Gang["cars"][number]} car @param {Gang["chassis"][number]["mounts"][number]} mount @param {Act} act */
function mountField(gang, { id, guns, refits = [] }, mount, act) {
  const [key, fitted] = [`${id} ${mount.id}`, guns.find((gun) => gun.id === mount.id)];
  const offers = refits.filter((each) => each.mount === mount.id);
  const chosen = offers.find((each) => each.weapon === chosenGuns.get(key));
  const present = fitted ? title(fitted.weapon) + (fitted.broken ? ", broken" : "") : "Nothing";
  /** @type {[string | null | undefined, string][]} */
  const choices = [[undefined, present]];
  for (const { weapon, cost } of offers)
    choices.push([weapon, `${weapon ? title(weapon) : "Nothing"}: ${terms(cost)}`]);
  const shown = chosen ? chosen.weapon : fitted?.weapon;
  const about = gang.weapons.find((each) => each.name === shown)?.about;
  const list = select(title(mount.name), choices, chosen?.weapon, (next) =>
    chosenGuns.set(key, next),
  );
  if (!chosen) return [list, about && el("p.quiet", `${about}.`)];
  const { weapon, cost } = chosen;
  const steps = [
    fitted && `sell the ${spelled(fitted.weapon)}`,
    weapon && `fit a ${spelled(weapon)}`,
  ];
  const question = `If you ${steps.filter(Boolean).join(" and ")}, ${terms(cost)}.`;
  const verb = weapon ? "Fit" : "Sell";
  const fit = () =>
    act({ do: "fit", car: id, mount: mount.id, weapon }, [question, verb], () =>
      chosenGuns.delete(key),
    );
  const props = { class: "primary", disabled: cost > gang.money };
  return [list, about && el("p.quiet", `${about}.`), button(`${verb}: ${terms(cost)}`, fit, props)];
}

/** @param {Gang} gang @param {Gang["cars"][number]} car @param {Act} act */
function carTile(gang, car, act) {
  const { id, chassis, hull, engine, flats = [], armour, repair_price, sale_price } = car;
  const mounts = gang.chassis
    .find((each) => each.name === chassis)
    ?.mounts.map((mount) => mountField(gang, car, mount, act));
  const repair = () =>
    act({ do: "repair", car: id }, [
      `Repair the ${chassis} for ${dollars(repair_price)}?`,
      "Repair",
    ]);
  const buttons = [
    repair_price > 0 &&
      button(`Repair, ${dollars(repair_price)}`, repair, {
        class: "primary",
        disabled: repair_price > gang.money,
      }),
    button(`Sell, ${dollars(sale_price)}`, () =>
      act({ do: "sell", car: id }, [`Sell the ${chassis} for ${dollars(sale_price)}?`, "Sell"]),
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
      const showTheGang = () =>
        scrollTo({ top: 0, behavior: REDUCED_MOTION.matches ? "auto" : "smooth" });
      const pay = () => act(deed, [`${verb} ${what} for ${dollars(price)}?`, verb], showTheGang);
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
      hasProgress: gang.results.length + gang.cars.length > 0,
      body: [
        lastMatches(gang.results),
        section("Crew", crew, "Nobody yet. Your first match brings a rookie."),
        section("Cars", cars, "None. You can always play in a stock car, for half of the prize."),
        section("For sale", showroom, ""),
        section("For hire", recruits, "Nobody is looking for work."),
      ],
    };
  });
