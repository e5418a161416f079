// What several of dungeon's modules use.

/** @import { Combatant, Goods } from "./types.js" */

export const TICKS = 32;

/** @param {Goods} goods */
export const goods = ({ gold, materials }) =>
  `${gold} gold, ${materials} material${materials === 1 ? "" : "s"}`;

/** @param {Combatant} combatant */
export const isHero = ({ seat }) => seat !== null;
