// What a player can choose, page by page.

import { title } from "../../words.js";
import { TICKS, isHero } from "./common.js";
/** @import { Action, Combatant, Orders, Scene, View } from "./common.js" */

/** An action is one that needs a target. @typedef {"way" | "verbs" | "abilities" | "items" | Action} Page */
/**
 * @typedef {object} Entry
 * @property {string} label
 * @property {string} about
 * @property {string} [note]
 * @property {string | false} [barred] Why it cannot be chosen.
 * @property {string} [question] It is asked first.
 * @property {number} [subject] Whom it points at.
 * @property {Page} [opens]
 * @property {Orders} [sends]
 */

/** @param {Action} action */
export const skillName = (action) => action.ability ?? action.item ?? action.do;

/** @param {Combatant} subject @param {Combatant | undefined} hero To compare with. */
export function describe(subject, hero) {
  const { name, attack, armour, dex, level, kind, aggro, abilities } = subject;
  const stats = `${name}: attack ${attack}, armour ${armour}, dex ${dex}.`;
  if (isHero(subject)) return `${stats} Level ${level} ${kind}, aggro ${aggro}.`;
  const gap = hero
    ? `: ${hero.name} ${hero.dex > dex ? "does" : `is ${dex + 1 - hero.dex} short`}`
    : "";
  return `${stats} It takes ${dex + 1} dex to outspeed it${gap}.${abilities.length > 0 ? ` Knows ${abilities.map(title).join(", ")}.` : ""}`;
}

/** @param {View} view @returns {Entry[]} */
function ways({ rooms, rests, combatants }) {
  const isLairNext = rooms.find((room) => room === "unexplored" || room === "lair") === "lair";
  const isFresh = combatants.every(
    (each) => each.hp === 0 || (each.hp === each.max_hp && each.mana === each.max_mana),
  );
  return [
    {
      label: "Explore",
      about: isLairNext
        ? "The next room is the lair. Whatever rules here is waiting in it."
        : "Go into the next room. Three in four hold a fight.",
      sends: { vote: "explore" },
    },
    {
      label: "Rest",
      note: `${rests} left`,
      about: "Those who stand regain their mana, and much of the health that this trip has cost.",
      barred:
        rests === 0
          ? "The party has no rest left on this trip."
          : isFresh && "Nobody needs a rest.",
      sends: { vote: "rest" },
    },
    {
      label: "Leave",
      about: "Go home with the loot. How far you came is kept.",
      question: "End the trip?",
      sends: { vote: "leave" },
    },
  ];
}

/** @param {Page} page @param {Scene} scene @param {View} view @param {Combatant | undefined} hero @returns {Entry[]} */
export function entries(page, scene, view, hero) {
  if (page === "way") return ways(view);
  if (!hero) return [];
  const skillCalled = (/** @type {string} */ name) =>
    scene.skills.find((skill) => skill.name === name);
  const pack = Object.entries(view.companies.find((each) => each.seat === hero.seat)?.items ?? {});

  /** @param {Omit<Action, "actor">} deed @returns {Entry} */
  function offer(deed) {
    const action = { actor: hero?.id ?? 0, ...deed };
    const { about = "", cost = 0, ticks = 0, reach = "" } = skillCalled(skillName(action)) ?? {};
    const price =
      { turnpoints: ` Costs ${cost}% of points.`, atb: ` Takes ${(ticks / TICKS).toFixed(1)} s.` }[
        scene.initiative
      ] ?? "";
    const choice =
      reach === "enemy" || reach === "ally" ? { opens: action } : { sends: { actions: [action] } };
    return { label: title(skillName(action)), about: about + price, ...choice };
  }

  switch (page) {
    case "verbs":
      return [
        offer({ do: "attack" }),
        {
          label: "Ability",
          note: "›",
          about: "Abilities cost mana.",
          opens: "abilities",
          barred: hero.abilities.length === 0 && `${hero.name} has no abilities.`,
        },
        {
          label: "Item",
          note: "›",
          about: "What your town has crafted.",
          opens: "items",
          barred: pack.length === 0 && "You carry no items.",
        },
        offer({ do: "defend" }),
        { ...offer({ do: "flee" }), note: `${view.flee_chance}%` },
      ];
    case "abilities":
      return hero.abilities.map((ability) => {
        const mana = skillCalled(ability)?.mana ?? 0;
        return {
          ...offer({ do: "ability", ability }),
          note: `${mana} mp`,
          barred: mana > hero.mana && `It takes ${mana} mana, and ${hero.name} has ${hero.mana}.`,
        };
      });
    case "items":
      return pack.map(([item, count]) => ({ ...offer({ do: "item", item }), note: `×${count}` }));
    default: {
      // The fallen stay listed, so that the rows do not move under the pointer.
      const side = view.combatants.filter(
        (each) => isHero(each) === (skillCalled(skillName(page))?.reach === "ally"),
      );
      return side.map((each) => ({
        label: each.name,
        note: each.hp > 0 ? String(each.hp) : "down",
        about: describe(each, hero),
        barred: each.hp === 0 && `${each.name} is down.`,
        subject: each.id,
        sends: { actions: [{ ...page, target: each.id }] },
      }));
    }
  }
}
