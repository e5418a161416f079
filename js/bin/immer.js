// Gives boardgame.io a quicker `produce` than Immer's, unless other code in the bundle uses Immer too.

import { readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const COPYING = fileURLToPath(new URL("../src/boardgame/produce.js", import.meta.url));
/** Stands for a boolean that is known only once every import has been seen. */
const MARK = "__turnpikeNeedsDrafts";
// Each call has a state of its own, and freezing it would be a third of a move's cost.
const SUBSTITUTE = `
import { produce as drafting, setAutoFreeze } from "immer";
import { produce as copying } from ${JSON.stringify(COPYING)};
setAutoFreeze(false);
const produce = ${MARK} ? drafting : copying;
export * from "immer";
export { produce, produce as default };`;

/** Its code is in `dist/esm` and `dist/cjs`, and npm may install it under any name. @param {string} folder */
const isInBoardgame = (folder) =>
  readFile(join(folder, "../../package.json"), "utf8")
    .then((text) => JSON.parse(text).name === "boardgame.io")
    .catch(() => false);

/** @type {import("esbuild").Plugin} */
export const quickerImmer = {
  name: "immer",
  setup(bundler) {
    // Such functions as Immer's `current` and `original` work only on its own drafts.
    let needsDrafts = false;
    bundler.onStart(() => void (needsDrafts = false));
    bundler.onResolve({ filter: /^immer($|\/)/, namespace: "file" }, async ({ resolveDir }) => {
      if (await isInBoardgame(resolveDir))
        return { namespace: "immer", path: relative(".", resolveDir), pluginData: resolveDir };
      needsDrafts = true;
      return undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "immer" }, ({ pluginData }) => ({
      contents: SUBSTITUTE,
      resolveDir: pluginData,
    }));
    bundler.onEnd(({ outputFiles = [] }) => {
      for (const file of outputFiles)
        file.contents = Buffer.from(file.text.replaceAll(MARK, `${needsDrafts}`));
    });
  },
};
