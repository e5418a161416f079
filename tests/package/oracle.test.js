import { prepareComparison } from "./oracle.js";
import { newProject } from "./project.js";

const comparisons = await Promise.all([
  prepareComparison(await newProject(), {
    cards: ["event"],
    climb: ["event", "undo", "redo"],
    race: [],
  }),
  prepareComparison(await newProject("boardgame.io-0.49"), { older: ["event", "undo"] }),
]);
comparisons.forEach((addTests) => addTests());
