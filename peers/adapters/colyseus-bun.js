// The same Colyseus server, on Bun.
import colyseus from "./colyseus.js";

const BUN = "node_modules/@oven/bun-linux-x64/bin/bun";

/** @type {import('../match.js').Adapter} */
export default { ...colyseus, command: (context) => colyseus.command(context).with(0, BUN) };
