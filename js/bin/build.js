// Bundles a game's rules into the one file that the server takes.

import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { basename, dirname, join, parse, resolve } from "node:path";
import esbuild from "esbuild";
import { ownFiles } from "./bundle.js";
import { quickerImmer } from "./immer.js";

/** What a game's code may import for its board's sake. */
const ASSETS = [
  ".css",
  ".scss",
  ".png",
  ".jpg",
  ".jpeg",
  ".gif",
  ".svg",
  ".webp",
  ".mp3",
  ".ogg",
  ".wav",
];
const BROWSER_NAMES = ["window", "document", "localStorage", "sessionStorage"];
/** esbuild puts this before each use of those globals, and leaves local variables of the same names alone. */
const MARK = "__turnpikeGlobal_";

/** The uses of a browser's globals in the author's own files, other than in a file that first tests for one. @param {string} bundle */
function browserUses(bundle) {
  return ownFiles(bundle)
    .filter(({ lines }) => !lines.some((line) => line.includes(`typeof ${MARK}`)))
    .flatMap(({ path, lines }) =>
      lines.filter((line) => line.includes(MARK)).map((line) => ({ path, line: line.trim() })),
    )
    .map(({ path, line }) => ({
      text: `${path} uses \`${line.match(`${MARK}(\\w+)`)?.[1]}\`, but the rules run on the server, which is not a browser: ${line.replaceAll(MARK, "")}`,
    }));
}

/** @type {esbuild.Plugin} */
const checkAndWrite = {
  name: "turnpike",
  setup(bundler) {
    bundler.onEnd(({ errors, outputFiles = [] }) => {
      const uses = outputFiles.flatMap(({ text }) => browserUses(text));
      // As when an editor has emptied the file, to write it again.
      if (
        outputFiles.some(({ path, text }) => path.endsWith(".js") && !/\bas default\b/.test(text))
      )
        uses.push({ text: "The file must export its game, as in `export default …`" });
      if (errors.length + uses.length > 0) return { errors: uses };
      for (const { path, text } of outputFiles.filter(({ path }) => path.endsWith(".js"))) {
        // In one step, as a server may be watching.
        const draft = join(dirname(path), `.${basename(path)}.draft`);
        mkdirSync(dirname(path), { recursive: true });
        writeFileSync(draft, text.replaceAll(MARK, ""));
        renameSync(draft, path);
        console.log(`Wrote ${path}`);
      }
    });
  },
};

/** A game may import one of Node's modules for code that its rules never run. @type {esbuild.Plugin} */
const withoutNode = {
  name: "node",
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, async ({ path, resolveDir, kind, pluginData }) => {
      if (!isBuiltin(path) || pluginData) return undefined;
      const { errors } = await bundler.resolve(path, { resolveDir, kind, pluginData: true });
      const warnings = [{ text: `The rules cannot use Node's modules, so "${path}" is empty` }];
      return errors.length > 0 ? { path, namespace: "empty", warnings } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "empty" }, () => ({
      contents: "module.exports = {};",
    }));
  },
};

/** @param {string[]} entries @param {string} folder @param {boolean} watches */
export async function build(entries, folder, watches) {
  const spoilt = entries.find(
    (entry) => resolve(entry) === resolve(folder, `${parse(entry).name}.js`),
  );
  if (spoilt) throw new Error(`The bundle would replace ${spoilt}. Give --out another folder.`);
  const context = await esbuild.context({
    entryPoints: entries,
    entryNames: "[name]",
    outdir: folder,
    write: false,
    bundle: true,
    format: "esm",
    target: "es2022",
    // The operator calls the platform's C library, whose last digits differ between systems. `Math.pow` does not.
    supported: { "exponent-operator": false },
    define: {
      "process.env.NODE_ENV": '"production"',
      ...Object.fromEntries(BROWSER_NAMES.map((name) => [name, MARK + name])),
    },
    loader: { ".js": "jsx", ...Object.fromEntries(ASSETS.map((ending) => [ending, "empty"])) },
    plugins: [quickerImmer, withoutNode, checkAndWrite],
    logLevel: "warning",
  });
  if (watches) return context.watch();
  // esbuild has printed the errors.
  await context.rebuild().catch(() => (process.exitCode = 1));
  await context.dispose();
}
