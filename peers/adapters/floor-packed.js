// The floor, with packed frames.
import floor from "./floor.js";

/** @type {import('../match.js').Adapter} */
export default { ...floor, command: (context) => floor.command(context).with(-1, "packed") };
