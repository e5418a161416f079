import { compareWithOracle } from "./oracle.js";
import { newProject } from "./project.js";

const projects = await Promise.all([newProject(), newProject("boardgame.io-0.49")]);
await Promise.all([compareWithOracle(projects[0], ["cards", "climb", "race"]), compareWithOracle(projects[1], ["older"])]);
