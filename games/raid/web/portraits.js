// The drawings of the heroes and the boss, on a grid of 24.

import { icon } from "../../widgets.js";

const DRAWINGS = {
  paladin:
    "M12 1l9 3v7c0 6-4 10-9 12-5-2-9-6-9-12V4zm-1.2 4.5V9H7v2.4h3.8V19h2.4v-7.6H17V9h-3.8V5.5z",
  rogue: "M22 2l-1.5 6-8.5 8.5 2 2-1.5 1.5-3.5-3.5L4.5 22 2 19.5 7.5 15 4 11.5 5.5 10l2 2L16 3.5z",
  cleric:
    "M12 1a5 5 0 00-3.2 9H4v3.4h6.2L9.5 23h5l-.7-9.6H20V10h-4.8A5 5 0 0012 1zm0 2.7a2.3 2.3 0 110 4.6 2.3 2.3 0 010-4.6z",
  mage: "M16 1l-1 5 3 11 5 2c-5 4-17 4-22 0l5-2 4-12zm-4 8.5l-.8 2.2-2.2.8 2.2.8.8 2.2.8-2.2 2.2-.8-2.2-.8z",
  boss: "M3 1c0 3 1 5 4 5.5a8 8 0 0110 0c3-.5 4-2.5 4-5.5 2 4 1 8-1 10v5l-4 7H8l-4-7v-5C2 9 1 5 3 1zm3.5 10.5l1 3 3.5.5zm11 0L13 15l3.5-.5zM9 18l1.5 2.5L12 19l1.5 1.5L15 18z",
};

/** @param {keyof typeof DRAWINGS} kind */
export const portrait = (kind) => icon(DRAWINGS[kind]);
