// The defaults for a game that has no page of its own.

/** @type {Omit<import("../games.js").GameModule, "screen">} */
export const plainGame = {
  icon: "M3 3h6v3H6v12h3v3H3zm12 0h6v18h-6v-3h3V6h-3zM10 10h4v4h-4z",
  turnSeconds: () => 0.4,
  keys: [],
  resignQuestion: "Resign from this match for good?",
};
