import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { scenario } from "./harness/scenario.js";
import { ROOT } from "./harness/server.js";

scenario(
  "the manual's example plays from a page of another origin",
  async (server, open) => {
    const manual = await readFile(join(ROOT, "docs/players/browser.md"), "utf8");
    const example = manual
      .match(/```js\n([^]*?)```/)[1]
      .replaceAll("https://games.example.com", server.url);
    const site = createServer((_, answer) =>
      answer.writeHead(200, { "Content-Type": "text/html" }).end(),
    );
    await once(site.listen(0, "127.0.0.1").unref(), "listening");
    const page = await open(`http://127.0.0.1:${site.address().port}`);
    page.removeAllListeners("request");
    const third = page.receives(({ type, turn }) => type === "resolved" && turn === 3);
    await page.addScriptTag({ type: "module", content: example });
    const { x } = (await third).frames.vehicles[0];
    assert.ok(Math.abs(x.at(-1) - x[0]) > 5000, String(x));
  },
  ["turnpike-server", "--allow-origin", "*"],
);
