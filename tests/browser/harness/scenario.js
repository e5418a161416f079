import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launch, visit } from "./visitor.js";
import { Server } from "./server.js";

const browser = await launch();
after(() => browser.close());

/**
 * A test with a server of its own. It also fails if a page throws, breaks its policy or calls on
 * another host.
 */
export function scenario(name, body, words) {
  test(name, { timeout: 120_000 }, async (context) => {
    const server = await Server.start(words);
    const [pages, faults] = [[], []];
    context.after(async () => {
      await Promise.all(pages.map((page) => page.context().close()));
      await server.stop();
    });
    await body(server, async (address = server.url, device) => {
      const page = await visit(browser, address, device, (fault) => faults.push(fault));
      pages.push(page);
      return page;
    });
    assert.deepEqual(faults, []);
  });
}
