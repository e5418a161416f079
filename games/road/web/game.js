/** @type {Partial<import("../../games.js").GameModule>} */
export default {
  icon: "M1 13l2-1.5L6.5 7H15l4 4 4 1.2V16h-1.6a3 3 0 00-5.8 0H8.9a3 3 0 00-5.8 0H1zM7.3 8.5L5.4 11H10V8.5zm4.2 0V11h5.3l-2.5-2.5zM6 15a2 2 0 100 4 2 2 0 000-4zm12.5 0a2 2 0 100 4 2 2 0 000-4z",
  picture: new URL("picture.svg", import.meta.url).href,
  lesson: {
    label: "Learn to drive",
    about: "One lap against three easy bots shows you how.",
    options: { laps: 1 },
  },
  hasStakes: true,
  home: { name: "Wasteland", open: async (gang) => (await import("./home/home.js")).home(gang) },
  forMatches: () => import("./match.js"),
};
