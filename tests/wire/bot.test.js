import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT, Server, TARGET } from "../browser/harness/server.js";

test("the bot in Python finishes a race", async (context) => {
  const server = await Server.start();
  context.after(() => server.stop());
  const { stdout } = await promisify(execFile)(
    join(TARGET, "python/bin/python"),
    [join(ROOT, "examples/bot.py"), server.url],
    { timeout: 120_000 },
  );
  assert.match(stdout, /Finished in place [12]/);
  const turns = (await server.replay(stdout.match(/\/m\/(\w+)/)[1])).slice(1, -1);
  assert.equal(turns.at(-1).view.vehicles[0].status, "finished");
  assert.equal(turns[0].orders[0].by, "player");
});
