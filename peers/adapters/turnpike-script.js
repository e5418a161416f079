// Drift as a script on the stock server, through `turnpike.js`.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { builtProgram } from "../system.js";
import client from "./turnpike-client.js";
/** @import { Adapter, Context } from "../match.js" */

/** Bundles a file of `games/`, and gives the command that serves it. @param {string} file @param {Context} context */
export function serving(file, context) {
  const folder = join(context.dir, "games");
  const tool = ["../js/bin/turnpike-js.js", "build", `games/${file}`, "--out", folder];
  execFileSync(process.execPath, tool, { cwd: new URL("..", import.meta.url) });
  return [builtProgram("turnpike-server"), ...client.command(context).slice(1), "--games", folder];
}

/** @type {Adapter} */
export default { ...client, command: (context) => serving("drift.js", context) };
