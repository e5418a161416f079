// Gives boardgame.io a quicker `produce` than Immer's, unless the game could tell the two apart.

import { readFile } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { ownFiles } from "./bundle.js";

const COPYING = fileURLToPath(new URL("../src/boardgame/produce.js", import.meta.url));
/** Stands for a boolean that is known only once the whole game has been bundled. */
const MARK = "__turnpikeNeedsDrafts";
// Immer's freezing stays on: without it, Immer can leave a revoked draft in the state.
const SUBSTITUTE = `
import { produce as drafting } from "immer";
import { produce as copying } from ${JSON.stringify(COPYING)};
const produce = ${MARK} ? drafting : copying;
export * from "immer";
export { produce, produce as default };`;

/** Its code is in `dist/esm` and `dist/cjs`, and npm may install it under any name. @param {string} folder */
const isInBoardgame = (folder) =>
  readFile(join(folder, "../../package.json"), "utf8")
    .then((text) => JSON.parse(text).name === "boardgame.io")
    .catch(() => false);

/** In an array, `delete` leaves a hole, where Immer leaves `undefined`. */
const DELETES_BY_INDEX = /\bdelete .*\[|\b(unset|deleteProperty)\b/;
/** @param {string} bundle */
const deletesByIndex = (bundle) =>
  ownFiles(bundle).some(({ lines }) => lines.some((line) => DELETES_BY_INDEX.test(line)));

/** @type {import("esbuild").Plugin} */
export const quickerImmer = {
  name: "immer",
  setup(bundler) {
    // Such functions as Immer's `current` and `original` work only on its own drafts.
    let importsImmer = false;
    bundler.onStart(() => void (importsImmer = false));
    bundler.onResolve({ filter: /^immer($|\/)/, namespace: "file" }, async ({ resolveDir }) => {
      // The path goes into the bundle, whose hash should be the same on every system.
      const path = relative(".", resolveDir).replaceAll(sep, "/");
      if (await isInBoardgame(resolveDir))
        return { namespace: "immer", path, pluginData: resolveDir };
      importsImmer = true;
      return undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "immer" }, ({ pluginData }) => ({
      contents: SUBSTITUTE,
      resolveDir: pluginData,
    }));
    bundler.onEnd(({ outputFiles = [] }) => {
      for (const file of outputFiles) {
        const needsDrafts = importsImmer || deletesByIndex(file.text);
        file.contents = Buffer.from(file.text.replaceAll(MARK, `${needsDrafts}`));
      }
    });
  },
};
