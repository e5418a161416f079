// Makes a new game's project from the template.

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const TEMPLATE = join(PACKAGE, "template");

/** @param {string} folder */
export function create(folder) {
  const name = basename(resolve(folder));
  if (!/^[a-z0-9][a-z0-9_-]*$/.test(name))
    throw new Error(
      `The folder's name is the game's, which has small letters, digits, - and _, unlike "${name}".`,
    );
  if (existsSync(folder) && readdirSync(folder).length > 0)
    throw new Error(`${folder} is not empty.`);
  for (const path of readdirSync(TEMPLATE, { recursive: true, encoding: "utf8" })) {
    if (statSync(join(TEMPLATE, path)).isDirectory()) continue;
    // npm leaves a .gitignore out of a package.
    const target = join(folder, path.replaceAll("NAME", name).replace("gitignore", ".gitignore"));
    mkdirSync(dirname(target), { recursive: true });
    writeFileSync(target, readFileSync(join(TEMPLATE, path), "utf8").replaceAll("NAME", name));
  }
  // The project gets a copy of this very package, so that it needs no registry to have it.
  const env = { ...process.env, npm_config_pack_destination: resolve(folder) };
  execSync("npm pack --ignore-scripts --silent", {
    cwd: PACKAGE,
    env,
    stdio: ["ignore", "ignore", "inherit"],
  });
  console.log(
    `Made ${name}. Next:\n\n    cd ${folder}\n    npm install\n    npm run build\n    turnpike-server dev games\n`,
  );
}
