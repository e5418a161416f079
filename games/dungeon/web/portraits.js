// The drawings of heroes and monsters, on a grid of 24.

import { icon } from "../../widgets.js";

const SHIELD =
  "M12 1l9 3v7c0 6-4 10-9 12-5-2-9-6-9-12V4zm-1.2 4.5V9H7v2.4h3.8V19h2.4v-7.6H17V9h-3.8V5.5z";
const DRAGON =
  "M2 2l7 5 3-1 3 1 7-5-3 9 2 3-5 2-2 7h-4l-2-7-5-2 2-3zm5 9l1 2.5 3 .5zm10 0l-4 3 3-.5zm-6.5 8v1.5h1V19zm2 0v1.5h1V19z";
const HORNED =
  "M3 1c0 3 1 5 4 5.5a8 8 0 0110 0c3-.5 4-2.5 4-5.5 2 4 1 8-1 10v5l-4 7H8l-4-7v-5C2 9 1 5 3 1zm3.5 10.5l1 3 3.5.5zm11 0L13 15l3.5-.5zM9 18l1.5 2.5L12 19l1.5 1.5L15 18z";

/** @type {Record<string, string | undefined>} */
const DRAWINGS = {
  paladin: SHIELD,
  knight: SHIELD,
  rogue: "M22 2l-1.5 6-8.5 8.5 2 2-1.5 1.5-3.5-3.5L4.5 22 2 19.5 7.5 15 4 11.5 5.5 10l2 2L16 3.5z",
  cleric:
    "M12 1a5 5 0 00-3.2 9H4v3.4h6.2L9.5 23h5l-.7-9.6H20V10h-4.8A5 5 0 0012 1zm0 2.7a2.3 2.3 0 110 4.6 2.3 2.3 0 010-4.6z",
  mage: "M16 1l-1 5 3 11 5 2c-5 4-17 4-22 0l5-2 4-12zm-4 8.5l-.8 2.2-2.2.8 2.2.8.8 2.2.8-2.2 2.2-.8-2.2-.8z",
  slime:
    "M12 4c5 3 9 8 10 14 0 4-20 4-20 0C3 12 9 9 12 4zM9 12a1.3 2 0 100 4 1.3 2 0 000-4zm6 0a1.3 2 0 100 4 1.3 2 0 000-4z",
  rat: "M5 2a4.5 4.5 0 00-.5 9L10 21.5h4L19.5 11A4.5 4.5 0 1014.5 6h-5A4.5 4.5 0 005 2zm4 9a1.2 1.2 0 110 2.4A1.2 1.2 0 019 11zm6 0a1.2 1.2 0 110 2.4 1.2 1.2 0 010-2.4zm-4.5 7h3L12 20z",
  goblin:
    "M0 6l6 3a6.5 6.5 0 0112 0l6-3-2 6-3.5 2L15 21H9l-3.5-7L2 12zm7.5 5l1 2.5h2.5zm9 0L13 13.5h2.5zM9 16l1.5 2.5h3L15 16z",
  skeleton:
    "M12 2a9 8.5 0 00-5 15.5V22h2.5v-2.5h1.2V22h2.6v-2.5h1.2V22H17v-4.5A9 8.5 0 0012 2zM8 9a2.4 2.4 0 110 4.8A2.4 2.4 0 018 9zm8 0a2.4 2.4 0 110 4.8A2.4 2.4 0 0116 9zm-4 5l1.3 2.5h-2.6z",
  orc: "M7 3h10l2 6 4-2-2 6v5l-4 4H7l-4-4v-5L1 7l4 2zm-.5 6l1 2.5h3.5zm11 0L13 11.5h3.5zM7.5 13.5L6.5 19h11l-1-5.5-1.5 4H9z",
  wraith:
    "M12 1c5 1 8 6 8 11l2 11-4-3-3 3-3-3-3 3-3-3-4 3 2-11c0-5 3-10 8-11zM7.5 8l1 3.5 2.5.5zm9 0L13 12l2.5-.5zM12 13.5a1.3 2 0 100 4 1.3 2 0 000-4z",
  troll:
    "M9 2h6l3 7h4l-1 4 1 6-4 3H6l-4-3 1-6-1-4h4zm.5 5a1.1 1.1 0 100 2.2 1.1 1.1 0 000-2.2zm5 0a1.1 1.1 0 100 2.2 1.1 1.1 0 000-2.2zM6 15v4h2v-2h2v2h4v-2h2v2h2v-4z",
  young_dragon: DRAGON,
  elder_dragon: DRAGON,
  warlock:
    "M5 1l4 4 3-4 3 4 4-4-1 9 4 13H2l4-13zm3 10l1 2.5h2.3zm8 0l-3.3 2.5H15zm-4 5l-2 2.5 2 2.5 2-2.5z",
};

/** @param {string} kind A class or a monster. Anything else has horns. */
export const portrait = (kind) => icon(DRAWINGS[kind] ?? HORNED);
