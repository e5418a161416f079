// What the server says of raid.

/** @typedef {[x: number, y: number]} Tile */
/**
 * @typedef {{ name: string, about: string | null, next_level: string | null, width: number, height: number,
 *   rounds: number, boss_name: string, boss_hp: number, bots: number[],
 *   classes: { class: string, moves: number, gains: string, abilities: { ability: string, about: string }[] }[] }} Scene
 */
/** @typedef {{ class: string, seat: number, at: Tile, hp: number, rp: number, reach: Tile[] }} Hero */
/** @typedef {{ name: string, symbol: string, on: string[], tiles: Tile[], fuse: number, effect?: string }} Mark */
/**
 * @typedef {{ round: number, attempt: number, boss: { hp: number, at: Tile, casting: string[], storm: number },
 *   heroes: Hero[], danger: { at: Tile, areas: number, damage: number }[], marks: Mark[] }} View
 */
/** @typedef {{ moves?: Record<string, Tile>, restart?: boolean }} Orders */
/** @typedef {{ class: string, ability: string | null, damage: number, with: string[], hp: number, rp_due: boolean }} Forecast */
/** @typedef {{ boss_hp: number, unknown: string[], heroes: Forecast[] }} Preview */
/** @typedef {{ kind: string, [field: string]: any }} Event */

export const CLASSES = ["rogue", "paladin", "cleric", "mage"];

/** @type {Record<string, string | undefined>} */
const GLYPHS = { triangle: "▲", diamond: "◆", square: "■", star: "✶", ring: "○", cross: "✚" };

/** @param {string} symbol */
export const glyph = (symbol) => GLYPHS[symbol] ?? "?";

/** @param {Tile} one @param {Tile} other */
export const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

/** @param {Tile[]} tiles @param {Tile} tile */
export const has = (tiles, tile) => tiles.some((each) => isSame(each, tile));
