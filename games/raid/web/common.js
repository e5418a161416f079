// What several of raid's modules use.

/** @import { Class, Hero } from "./types.js" */
/** @typedef {Hero["at"]} Tile */

/** @type {Class[]} */
export const CLASSES = ["rogue", "paladin", "cleric", "mage"];

/** @type {Record<string, string | undefined>} */
const GLYPHS = { triangle: "▲", diamond: "◆", square: "■", star: "✶", ring: "○", cross: "✚" };

/** @param {string} symbol */
export const glyph = (symbol) => GLYPHS[symbol] ?? "?";

/** @param {Tile} one @param {Tile} other */
export const isSame = (one, other) => one[0] === other[0] && one[1] === other[1];

/** @param {Tile[]} tiles @param {Tile} tile */
export const has = (tiles, tile) => tiles.some((each) => isSame(each, tile));
