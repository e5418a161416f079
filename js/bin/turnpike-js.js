#!/usr/bin/env node
import { parseArgs } from "node:util";
import { build } from "./build.js";
import { create } from "./create.js";

const USAGE = `Usage:
  turnpike-js new FOLDER                            Makes a TypeScript project with a small game
  turnpike-js build FILE... [--out DIR] [--watch]   Bundles each FILE into DIR/NAME.js. DIR is games by default`;

try {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      out: { type: "string", default: "games" },
      watch: { type: "boolean" },
      help: { type: "boolean", short: "h" },
    },
  });
  const [command, ...paths] = positionals;
  if (values.help) console.log(USAGE);
  else if (command === "new" && paths.length === 1) create(paths[0]);
  else if (command === "build" && paths.length > 0)
    await build(paths, values.out, Boolean(values.watch));
  else throw new Error(USAGE);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
