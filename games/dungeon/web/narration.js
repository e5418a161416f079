// Events in words.

import { ending, listed, spelled, title } from "../../words.js";
import { goods, isHero } from "./common.js";
/** @import { Event, View } from "./common.js" */

/** @type {Record<string, string | undefined>} */
const PHRASES = {
  attack: " attacks.",
  defend: " defends.",
  flee: " calls a retreat.",
  explore: "The party goes on.",
  rest: "The party rests.",
  leave: "The party goes home.",
};

/** @param {Event} event */
const monsters = (event) =>
  listed(event.monsters.map((/** @type {{ name: string }} */ each) => each.name));

/** Adds to the log. What an action does goes on that action's line. @param {{ text: string, tone?: string }[]} lines @param {Event} event @param {View} view */
export function narrateEvent(lines, event, { combatants }) {
  const target = combatants[event.target]?.name;
  const begin = (/** @type {string} */ text, /** @type {string} */ tone = "") =>
    void lines.push({ text, tone });
  const add = (/** @type {string} */ text) =>
    lines.length > 0 ? void (lines[lines.length - 1].text += ` ${text}`) : begin(text);
  switch (event.kind) {
    case "acted": {
      const actor = combatants[event.actor];
      return begin(
        (actor?.name ?? "Someone") + (PHRASES[event.do] ?? `: ${title(event.skill)}.`),
        actor && isHero(actor) ? "" : "bad",
      );
    }
    case "hurt":
      return add(`${target} −${event.damage}${event.hp === 0 ? ", falls" : ""}.`);
    case "healed":
      return add(`${target} +${event.amount}.`);
    case "affected":
      return event.condition === "defending"
        ? undefined
        : add(`${target}: ${spelled(event.condition)}.`);
    case "jolted":
      return add(`${target} is ${event.jolt === "stun" ? "stunned" : "interrupted"}.`);
    case "ran":
      return add(event.escaped ? "The party escapes." : "The way is blocked.");
    case "decided":
      return begin(PHRASES[event.vote] ?? "");
    case "fight":
      return add(`A fight: ${monsters(event)}!`);
    case "won":
      return begin(`Won: ${event.experience} experience, ${goods(event.loot)}.`, "good");
    case "treasure":
      return begin(`A chest holds ${goods(event.loot)}.`, "good");
    case "clue":
      return begin(`A clue. ${event.text}`, "magic");
    case "resigned":
      return begin(
        `${listed(combatants.filter((each) => each.seat === event.seat).map((each) => each.name))} left, as their player resigned.`,
      );
  }
}

/** @param {Event} event */
export function notable(event) {
  if (event.kind === "fight") return `a fight with ${monsters(event)}`;
  return {
    clue: "a clue",
    treasure: "a chest",
    resigned: "a player resigns",
    won: "a fight is won",
  }[event.kind];
}

/** @param {string} reason @param {string} place */
export function verdict(reason, place) {
  const words = {
    victory: "Victory!",
    cleared: `The ${place} is cleared!`,
    left: "The party has gone home. How far it came is kept.",
    fled: "The party has fled.",
    defeat: "The party has fallen.",
  }[reason];
  return words ?? ending(reason);
}
