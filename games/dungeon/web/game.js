/** @type {Partial<import("../../games.js").GameModule>} */
export default {
  icon: "M3 23V2h3.6v3h3.6V2h3.6v3h3.6V2H21v21h-5v-8a4 4 0 00-8 0v8z",
  picture: new URL("picture.svg", import.meta.url).href,
  home: { name: "Town", open: async (home) => (await import("./town.js")).townScreen(home) },
  forMatches: () => import("./match.js"),
};
