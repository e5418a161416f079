// A developer's project, outside the checkout, with the package installed from its tarball.

import { execFile } from "node:child_process";
import { cp, mkdir, mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { ROOT, Server, TARGET } from "../browser/harness/server.js";

export async function run(folder, program, ...words) {
  // Without what `npm test` sets, which would point npm back at the checkout.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(config_local|package|lifecycle)/.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: `${join(TARGET, "debug")}:${process.env.PATH}`,
  };
  return (await promisify(execFile)(program, words, { cwd: folder, env })).stdout;
}

export const install = (folder, ...words) =>
  run(folder, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...words);

/** `boardgame` names the checkout's package to use as the project's own boardgame.io. */
export async function newProject(boardgame = "boardgame.io") {
  const root = await mkdtemp(join(tmpdir(), "turnpike-package-"));
  after(() => rm(root, { recursive: true }));
  // Packing writes into the package's folder, and test files run side by side.
  for (const path of ["js", "server/core/web", "LICENSE-MIT", "LICENSE-APACHE"])
    await cp(join(ROOT, path), join(root, "checkout", path), { recursive: true });
  const folder = join(root, "project");
  await mkdir(folder);
  await writeFile(join(folder, "package.json"), '{ "type": "module" }');
  await install(
    folder,
    `./${(await run(folder, "npm", "pack", "--silent", "../checkout/js")).trim()}`,
  );
  await rm(join(root, "checkout"), { recursive: true });
  const link = (from, to = from) =>
    symlink(join(ROOT, "node_modules", from), join(folder, "node_modules", to));
  await Promise.all([
    link(boardgame, "boardgame.io"),
    ...["react", "react-dom", "@types"].map((name) => link(name)),
  ]);
  await cp(new URL("games", import.meta.url), join(folder, "src"), { recursive: true });

  const write = (path, text) => writeFile(join(folder, path), text);
  const tool = (...words) => run(folder, join(folder, "node_modules/.bin/turnpike-js"), ...words);
  let modules = 0;
  return {
    folder,
    link,
    write,
    tool,

    /** Bundles a module of the project's, as Node cannot import boardgame.io's folders. */
    async bundle(text, platform, out) {
      await write(`entry-${++modules}.jsx`, text);
      const flags = [
        "--bundle",
        "--format=esm",
        `--platform=${platform}`,
        "--main-fields=browser,module,main",
        "--external:ws",
        `--outfile=${out}`,
      ];
      await run(
        folder,
        join(folder, "node_modules/.bin/esbuild"),
        `entry-${modules}.jsx`,
        ...flags,
      );
    },

    async import(text) {
      const out = join(folder, `module-${modules}.js`);
      await this.bundle(text, "node", out);
      return import(pathToFileURL(out));
    },

    /** Builds the boardgame.io games of these names in `src`, and serves them. */
    async serve(names, ...flags) {
      for (const name of names)
        await write(
          `${name}.js`,
          `import { fromBoardgame } from "turnpike/boardgame";\nimport game from "./src/${name}.js";\nexport default fromBoardgame(game);`,
        );
      await tool("build", ...names.map((name) => `${name}.js`));
      const server = await Server.start([
        "turnpike-server",
        "--games",
        join(folder, "games"),
        "--rate-limits",
        "off",
        ...flags,
      ]);
      after(() => server.stop());
      return server;
    },
  };
}
