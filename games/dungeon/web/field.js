// What there is to see: the fighters, who acts next, and the rooms.

import { el, h } from "../../dom.js";
import { portrait } from "./portraits.js";
import { bar, button, spoken } from "../../widgets.js";
import { signed, title } from "../../words.js";
import { isHero } from "./common.js";
/** @import { momentReader } from "./moment.js" */
/** @import { Combatant, Happening, Scene, View } from "./types.js" */

/** @typedef {ReturnType<ReturnType<typeof momentReader>>} Moment */

const STRIP_LENGTH = 10;
const FULL_METER = 1000;
/** @type {Record<string, string | undefined>} */
const ROOMS = { known: "·", fight: "⚔", treasure: "$", clue: "¶", unexplored: "?", lair: "☠" };

/** Each place is keyed by the number of its action, so the strip slides as they are taken. @param {Moment} moment */
export function strip({ view, actions }) {
  const places = view.upcoming.slice(0, STRIP_LENGTH).map((id, index) => {
    const actor = view.combatants[id];
    if (!actor) return null;
    const looks = isHero(actor) ? actor.kind : "monster";
    const props = { key: actions + index, class: looks, "--place": index };
    return h("li", props, portrait(actor.kind), el("bdi", actor.name));
  });
  return el("div.upcoming", el("h2", "Next"), h("ol", { "aria-label": "Who acts next" }, places));
}

/** @param {View} view */
export function rooms({ rooms: all }) {
  const here = all.findLastIndex((room) => room !== "unexplored" && room !== "lair");
  const cells = all.map((room, index) =>
    h(
      "li",
      { class: [room, index === here && "here"], title: title(room) },
      h("span", { "aria-hidden": true }, ROOMS[room] ?? "?"),
      spoken(title(room) + (index === here ? ", where the party is" : "")),
    ),
  );
  return h("ol.rooms", { "aria-label": "Rooms" }, cells);
}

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

/** @param {Happening} event @param {number} id */
function healthChange(event, id) {
  if (event.kind === "hurt" && event.target === id) return -event.damage;
  return event.kind === "healed" && event.target === id ? event.amount : 0;
}

/**
 * @param {Scene} scene @param {Moment} moment @param {Combatant} each
 * @param {{ isPointedAt: boolean, isChoosing: boolean, player: string | false, press: () => void }} part
 */
export function fighter(scene, { view, spotlight, actions }, each, part) {
  const { isPointedAt, isChoosing, player, press } = part;
  const { id, name, kind, hp, max_hp, mana, max_mana, initiative, conditions } = each;
  const change = spotlight.reduce((sum, event) => sum + healthChange(event, id), 0);
  const hasLeft = view.companies.some((company) => company.seat === each.seat && company.resigned);
  const ailments = conditions.map(({ condition, turns }) => `${condition} ${turns}`).join(", ");
  const state = hp !== 0 ? ailments : hasLeft ? "has left" : "down";
  const isPaced = view.phase === "battle" && hp > 0;
  const isFull = initiative >= FULL_METER;
  const fill = bar(initiative / FULL_METER, isFull ? "warm" : "cool");
  const meter = [el("small", isFull ? "full" : "turn"), fill];
  const pace = scene.initiative === "turnpoints" ? el("small", `${initiative} points`) : meter;
  const looks = [
    isHero(each) ? kind : "monster",
    hp === 0 && "down",
    spotlight[0]?.kind === "acted" && spotlight[0].actor === id && "acting",
    change < 0 && "hit",
    isPointedAt && "pointed",
    isChoosing && "choosing",
  ];
  return button(
    [
      portrait(kind),
      el("bdi.name", name),
      player && el("bdi.quiet", player),
      bar(hp / max_hp, hp * 4 < max_hp ? "bad" : undefined),
      el("small", `${hp}/${max_hp}`, max_mana > 0 && ` · ${mana} mp`),
      isPaced && el("span.pace", pace),
      el("small.special", state),
      change !== 0 && h("span.pop", { key: actions, class: change > 0 && "good" }, signed(change)),
    ],
    press,
    { key: id, class: ["fighter", ...looks] },
  );
}
