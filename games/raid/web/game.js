/** @type {Partial<import("../../games.js").GameModule>} */
export default {
  icon: "M2 2h6v6H2zm14 0h6v6h-6zM2 16h6v6H2zm14 0h6v6h-6zM12 7l5 5-5 5-5-5z",
  picture: new URL("picture.svg", import.meta.url).href,
  home: { name: "Levels", open: async (home) => (await import("./levels.js")).levelsScreen(home) },
  forMatches: () => import("./match.js"),
};
