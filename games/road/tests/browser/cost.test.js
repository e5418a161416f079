// What the page costs the network, and whether `turnpike load` sends what the page does.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { relayTo } from "../../../../tests/browser/harness/relay.js";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import { ROOT, TARGET } from "../../../../tests/browser/harness/server.js";
import { button, reachTurn, seatIn } from "../../../../tests/browser/harness/visitor.js";

const RECORDING = join(ROOT, "client-cli/src/bin/turnpike/load/page_turn.json");
const STEP_MS = 50;

function kindOf({ type, grid, ready }) {
  if (type === "orders") return ready ? "orders" : "draft";
  return grid ? "grid" : type;
}

/** Runs in the page, where a message can be timed by the page's own clock. */
function watchSockets() {
  const unanswered = new Set();
  let onAnswer;
  window.sent = [];
  window.allAnswered = async () => {
    while (unanswered.size > 0) await new Promise((resolve) => (onAnswer = resolve));
  };
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      // Every request but `hello` has an id, and they are answered with it as the last field.
      this.addEventListener("message", ({ data }) => {
        const text = typeof data === "string" ? data : new TextDecoder().decode(data);
        if (text.startsWith('{"type":"prompt"')) window.promptedMs = performance.now();
        unanswered.delete(Number(text.match(/"id":(-?\d+)}$/)?.[1]));
        onAnswer?.();
      });
    }

    send(text) {
      const message = JSON.parse(text);
      if (message.id) unanswered.add(message.id);
      window.sent.push({ ...message, ms: performance.now() - window.promptedMs });
      super.send(text);
    }
  };
}

/** Watches the last turn, drags the wheel for 1.5 s, corrects it, looks, drags the pedal, looks, and goes. */
async function playLikeAPerson(page) {
  async function pass(ms, atEachStep) {
    for (let step = 1; step <= ms / STEP_MS; step++) {
      await atEachStep?.(step);
      await page.clock.runFor(STEP_MS);
      await page.evaluate(() => window.allAnswered());
    }
  }
  async function drag(name, ms, [right, down], restMs) {
    const { x, y, width, height } = await page.getByRole("slider", { name }).boundingBox();
    const to = (step) =>
      page.mouse.move(x + width / 2 + right * step, y + height / 2 + down * step);
    await to(0);
    await page.mouse.down();
    await pass(ms, to);
    await page.mouse.up();
    await pass(restMs);
  }
  await pass(1100);
  await drag("Wheel", 1500, [2, 0], 200);
  await drag("Wheel", 300, [-2, 0], 600);
  await drag("Pedal", 300, [0, -4], 600);
  await page.keyboard.press("Enter");
}

scenario(
  "a turn of a race of 8 is small, and the load generator sends the same",
  async (server, open) => {
    const relay = await relayTo(server);
    const race = { game: "road", seats: 8, bots: 7, seed: "cost" };
    const page = await seatIn(server, (link) => open(link.replace(server.url, relay.url)), race);
    await page.keyboard.press("g");
    for (const turn of [1, 2, 3]) {
      await reachTurn(page, turn);
      await page.keyboard.press("g");
      await page.keyboard.press("Enter");
    }
    await reachTurn(page, 4);
    // The page's clock moves only when told to, so that a slow machine records the same.
    await page.clock.install();
    await page.addInitScript(watchSockets);
    relay.sockets.length = 0;
    await page.reload();
    await reachTurn(page, 4);
    await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
    await page.evaluate(() => window.allAnswered());

    async function untilPrompted(turn, act) {
      const prompted = page.receives(
        (message) => message.type === "prompt" && message.turn === turn,
      );
      await page.evaluate(() => (window.promptedBeforeMs = window.promptedMs));
      await act();
      await prompted;
      await page.waitForFunction(() => window.promptedMs !== window.promptedBeforeMs);
    }
    await untilPrompted(5, () => page.keyboard.press("Enter"));
    await page.evaluate(() => (window.sent = []));
    const [bytesBefore, requestsBefore] = [relay.bytesDown, relay.requests.length];
    await untilPrompted(6, () => playLikeAPerson(page));

    const sent = await page.evaluate(() => window.sent);
    assert.ok(relay.bytesDown - bytesBefore <= 10_000, `${relay.bytesDown - bytesBefore} bytes`);
    assert.ok(sent.length <= 12, `${sent.length} messages`);
    // The generator has one socket for each player, and makes no requests during play.
    assert.deepEqual(relay.requests.slice(requestsBefore), []);
    assert.equal(relay.sockets.length, 1);
    // The first drag last moves at 2,550 ms, and its exact ghost is asked for within 100 ms.
    const [, atRest] = sent;
    assert.ok(atRest.ms <= 2650, `${atRest.ms} ms`);
    assert.equal(atRest.orders.vehicles[0].steer, 0.46);

    const recorded = sent.map((each) => [kindOf(each), STEP_MS * Math.floor(each.ms / STEP_MS)]);
    if (process.env.TURNPIKE_UPDATE) await writeFile(RECORDING, `${JSON.stringify(recorded)}\n`);
    const stale = "The page has changed. Record it with TURNPIKE_UPDATE=1, and rebuild.";
    assert.deepEqual(recorded, JSON.parse(await readFile(RECORDING)), stale);

    const loaded = await relayTo(server);
    const plan = `--server ${loaded.url} load --matches 1 --seats 1 --turn 0s --duration 1s`;
    const env = { TURNPIKE_CONFIG_DIR: server.folder };
    await promisify(execFile)(join(TARGET, "debug/turnpike"), plan.split(" "), { env });
    const shapeOf = (message) => [kindOf(message), Object.keys(message.orders.vehicles[0]).sort()];
    const [[hello, ...requests], ...others] = loaded.sockets;
    const wishes = ({ packed, news }) => ({ packed, news });
    assert.deepEqual([wishes(hello), others], [wishes(relay.sockets[0][0]), []]);
    assert.deepEqual(requests.filter(({ turn }) => turn === 1).map(shapeOf), sent.map(shapeOf));
  },
);

scenario(
  "a first visit reaches a race in 150 KB, and a second fetches no file",
  async (server, open) => {
    const relay = await relayTo(server);
    const page = await open(relay.url);
    await button(page, "Race bots").click();
    await reachTurn(page, 1);
    assert.ok(relay.bytesDown <= 150_000, `${relay.bytesDown} bytes`);
    const [race, seen, bytesBefore] = [page.url(), relay.requests.length, relay.bytesDown];
    await page.goto("about:blank");
    await page.goto(race);
    await reachTurn(page, 1);
    const files = relay.requests.slice(seen).filter((request) => request.includes("/web"));
    assert.deepEqual(files, []);
    assert.ok(relay.bytesDown - bytesBefore <= 25_000, `${relay.bytesDown - bytesBefore} bytes`);
  },
);

scenario("a reload straight after a change keeps that change", async (server, open) => {
  const page = await seatIn(server, open, { game: "road", seats: 2, bots: 1 });
  await reachTurn(page, 1);
  await page.keyboard.press("b");
  await page.reload();
  await reachTurn(page, 1);
  const pedal = page.getByRole("slider", { name: "Pedal" });
  assert.equal(await pedal.getAttribute("aria-valuetext"), "Brake 100");
});

scenario(
  "a module that fails to load asks for a reload, which finds the race",
  async (server, open) => {
    const page = await open();
    await page.route("**/cockpit.js", (route) => route.abort(), { times: 1 });
    await button(page, "Race bots").click();
    await page.getByText("Part of the page did not load. Reload it to go on.").waitFor();
    await page.reload();
    await reachTurn(page, 1);
  },
);
