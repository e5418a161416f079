import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { ROOT, TARGET } from "../browser/harness/server.js";

test("the peers' harness plays drift, kills it, and finds nothing lost", async () => {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [join(ROOT, "peers/bench.js"), "turnpike", "crash", "--matches=3", "--seconds=2"],
    { env: { ...process.env, TURNPIKE_BIN: join(TARGET, "debug") } },
  );
  const { matchesResumed, ordersAcked, ordersLost, turnsLost } = JSON.parse(stdout);
  assert.ok(ordersAcked > 0);
  assert.deepEqual([matchesResumed, ordersLost, turnsLost], [3, 0, 0]);
});
