// The town, page by page.

import { el, h } from "../../dom.js";
import { homeScreen } from "../../lobby/home.js";
import { portrait } from "./portraits.js";
import { bar, button, panel, select } from "../../widgets.js";
import { spelled, timeLeft, title } from "../../words.js";
import { gate } from "./gate.js";
import { goods } from "./common.js";
/** @import { Child } from "../../dom.js" */
/** @import { Act } from "../../lobby/home.js" */
/** @import { Adventurer, Goods, Town } from "./types.js" */

/** @param {Town} town @param {Goods} price */
const ifAffordable = ({ purse }, price) => ({
  disabled: purse.gold < price.gold || purse.materials < price.materials,
});

/** @param {Adventurer} each @param {Child[]} more */
function adventurer(each, ...more) {
  const { name, level, hp, max_hp, attack, armour, dex, mana, abilities } = each;
  return h(
    "li.tile.adventurer",
    { key: each.id, class: each.class },
    el("h2", portrait(each.class), name, el("span.quiet", `${each.class} ${level}`)),
    bar(hp / max_hp),
    el(
      "p",
      `Health ${hp}/${max_hp} · attack\u00a0${attack} · armour\u00a0${armour} · dex\u00a0${dex} · mana\u00a0${mana}`,
    ),
    el("p.quiet", abilities.map(title).join(", ")),
    more,
  );
}

/** @param {Town} town @param {Act} act */
function party(town, act) {
  /** @param {Adventurer} each */
  function member(each) {
    const { id, name, active, experience, next_level_at, heals_in_ms, in_match } = each;
    /** @param {string} slot @param {string | null} worn */
    const wardrobe = (slot, worn) => {
      /** @type {[string | null, string][]} */
      const choices = [[null, "None"]];
      for (const ware of town.recipes)
        if (ware.slot === slot && (ware.spare > 0 || ware.name === worn))
          choices.push([ware.name, `${title(ware.name)}: ${ware.about}`]);
      return select(title(slot), choices, worn, (item) =>
        act(item ? { do: "equip", adventurer: id, item } : { do: "unequip", adventurer: id, slot }),
      );
    };
    const healing = heals_in_ms > 0 ? `Whole in ${timeLeft(heals_in_ms)}.` : "";
    const state = in_match ? "On a trip." : healing;
    const goal = next_level_at ? ` of ${next_level_at}` : "";
    const toggle = () => act({ do: "activate", adventurer: id, active: !active });
    const dismiss = () =>
      act({ do: "dismiss", adventurer: id }, [`Dismiss ${name} for good?`, "Dismiss"]);
    return adventurer(
      each,
      el("p.quiet", `Experience ${experience}${goal}. ${state}`),
      !in_match && [wardrobe("weapon", each.weapon), wardrobe("armour", each.wears)],
      el(
        "div.row",
        button(active ? "✓ Active" : "Benched", toggle, { "aria-pressed": active }),
        !in_match && button("Dismiss", dismiss),
      ),
    );
  }
  return [
    el("p.quiet", "Only the active go on trips. The workshop makes weapons and armour."),
    el("ul.tiles", town.adventurers.map(member)),
  ];
}

/** @param {Town} town @param {Act} act */
function tavern(town, act) {
  const empty =
    town.reputation === 0
      ? "Nobody has heard of you. Clear the cave, and recruits will come."
      : "The tavern is empty. More will come after your next trip.";
  const recruits = town.recruits.map((each) => {
    const hire = () =>
      act({ do: "hire", recruit: each.id }, [`Hire ${each.name} for ${each.price} gold?`, "Hire"]);
    const props = ifAffordable(town, { gold: each.price, materials: 0 });
    return adventurer(each, button(`Hire, ${each.price} gold`, hire, props));
  });
  return recruits.length > 0 ? el("ul.tiles", recruits) : el("p.panel", empty);
}

/** @param {Town} town @param {Act} act */
function workshop(town, act) {
  /** @param {Town["recipes"][number]} ware */
  const row = ({ name, about, slot, price, spare }) => {
    const use = slot ? " You can give it to someone on the Party page." : "";
    const question = `Spend ${goods(price)} on the ${spelled(name)}?${use}`;
    const craft = () => act({ do: "craft", item: name }, [question, "Craft"]);
    const words = [
      el("strong", title(name), spare > 0 && el("span.good", ` · ${spare} spare`)),
      about,
      el("span.quiet", goods(price)),
    ];
    const props = { "aria-label": `Craft ${spelled(name)}`, ...ifAffordable(town, price) };
    return el("li", el("div", words), button("Craft", craft, props));
  };
  const slots = { Weapons: "weapon", Armour: "armour", "Battle items": null };
  const sections = Object.entries(slots).map(([heading, slot]) => {
    const wares = town.recipes.filter((each) => (each.slot ?? null) === slot);
    return panel(heading, el("ul.rows", wares.map(row)));
  });
  return el("div.games", sections);
}

/** @param {Town} town @param {Act} act */
function farm(town, act) {
  const { level, hourly, ripe, next_in_ms, upgrade_price: price } = town.farm;
  const next = next_in_ms ? `More is ripe in ${timeLeft(next_in_ms)}.` : "The barn is full.";
  return panel(
    `Level ${level}`,
    el("p", `The farm yields ${goods(hourly)} an hour. ${next}`),
    el(
      "div.row",
      button(`Harvest ${goods(ripe)}`, () => act({ do: "harvest" }), {
        class: "primary",
        disabled: ripe.gold + ripe.materials === 0,
      }),
      price &&
        button(
          `Upgrade for ${goods(price)}`,
          () => act({ do: "upgrade_farm" }, [`Spend ${goods(price)} on the farm?`, "Upgrade"]),
          ifAffordable(town, price),
        ),
    ),
  );
}

/** @param {Town} town @param {Act} act */
function journal({ clues }, act) {
  const found = clues.map((clue) => el("p", clue));
  const startOver = () =>
    act({ do: "start_over" }, ["Give up every adventurer, ware and dungeon?", "Start over"]);
  return [
    panel("Clues", found.length > 0 ? found : el("p.quiet", "You have found none yet.")),
    el("div", button("Start over", startOver)),
  ];
}

/** @param {Town} first */
export function townScreen(first) {
  const pages = Object.entries({ gate: gate(first), party, tavern, workshop, farm, journal });
  return homeScreen("dungeon", "Town", first, (town, act) => {
    const open = pages.find(([name]) => `#${name}` === location.hash) ?? pages[0];
    const turnTo = (/** @type {string} */ name) =>
      history.replaceState(null, "", `?home=dungeon#${name}`);
    const tabs = pages.map(([name]) =>
      button(title(name), () => turnTo(name), { "aria-pressed": name === open[0] }),
    );
    return {
      balance: goods(town.purse),
      hasProgress: Boolean(town.last_trip),
      body: [el("nav.row", tabs), h("div.stack", { key: open[0] }, open[1](town, act))],
    };
  });
}
