// What the server says of dungeon.

/** @typedef {{ gold: number, materials: number }} Goods */
/** @typedef {{ name: string, about: string, reach: string, mana: number, cost: number, ticks: number }} Skill */
/** @typedef {{ name: string, about: string, dungeon: number | null, initiative: string, clock: string | null, skills: Skill[] }} Scene */
/**
 * @typedef {{ id: number, name: string, seat: number | null, kind: string, level: number, hp: number, max_hp: number,
 *   mana: number, max_mana: number, attack: number, armour: number, dex: number, aggro: number, abilities: string[],
 *   conditions: { condition: string, turns: number }[], initiative: number }} Combatant
 */
/**
 * @typedef {{ phase: "map" | "battle", ready: number[], upcoming: number[], flee_chance: number, explored: number,
 *   rests: number, rooms: string[], combatants: Combatant[],
 *   companies: { seat: number, items: Record<string, number>, loot: Goods, resigned: boolean }[] }} View
 */
/** @typedef {{ actor: number, do: string, ability?: string, item?: string, target?: number }} Action */
/** @typedef {{ actions?: Action[], vote?: string }} Orders */
/** @typedef {{ kind: string, tick?: number, [field: string]: any }} Event */
/** @typedef {{ ticks: number, meters: { id: number, fill: number[] }[] }} Frames */
/**
 * @typedef {{ id: string, name: string, class: string, level: number, experience: number, next_level_at: number | null,
 *   hp: number, max_hp: number, mana: number, attack: number, armour: number, dex: number, weapon: string | null,
 *   wears: string | null, abilities: string[], active: boolean, heals_in_ms: number, in_match: string | null }} Adventurer
 */
/**
 * @typedef {object} Town
 * @property {Goods} purse
 * @property {number} reputation
 * @property {Adventurer[]} adventurers
 * @property {(Adventurer & { price: number })[]} recruits
 * @property {{ name: string, about: string, slot: string | null, price: Goods, spare: number }[]} recipes
 * @property {{ level: number, hourly: Goods, ripe: Goods, next_in_ms: number | null, upgrade_price: Goods | null }} farm
 * @property {{ name: string, about: string, danger: number, level: number, explored: number, open: boolean }[]} dungeons
 * @property {string[]} clues
 * @property {{ options: Record<string, any>, reason: string, loot: Goods, news: string[] } | null} last_trip
 */

export const TICKS = 32;

/** @param {Goods} goods */
export const goods = ({ gold, materials }) =>
  `${gold} gold, ${materials} material${materials === 1 ? "" : "s"}`;

/** @param {Combatant} combatant */
export const isHero = ({ seat }) => seat !== null;
