// Tabs, links and other players, when they do not co-operate.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { scenario } from "./harness/scenario.js";
import { button, codeOf, reachTurn, seatIn, sees } from "./harness/visitor.js";

const CONFIGURED = [
  "turnpike-server",
  "--config",
  fileURLToPath(new URL("world.toml", import.meta.url)),
];

scenario("with eight tabs on the lobby, each loads and is notified", async (server, open) => {
  const ann = await seatIn(server, open, { game: "road", seats: 2, turn_ms: 86_400_000 });
  await sees(ann, "Leave");
  let last;
  for (let count = 0; count < 8; count++) {
    last = await ann.context().newPage();
    // The lobby lists what has happened before its socket opened, and announces only what follows.
    const isListening = new Promise((heard) =>
      last.on("websocket", (socket) => socket.on("framereceived", heard)),
    );
    await last.goto(server.url);
    await sees(last, "Your matches");
    await isListening;
  }
  await (await server.guest()).call("POST", `matches/${codeOf(ann)}/seats`);
  await sees(last, /Your match of Road/);
});

scenario(
  "orders reach the server although the link has died without closing",
  async (server, open) => {
    const page = await open();
    const links = [];
    await page.routeWebSocket(/matches/, (own) => {
      const [link, far] = [{ isDead: false }, own.connectToServer()];
      links.push(link);
      own.onMessage((message) => link.isDead || far.send(message));
      far.onMessage((message) => link.isDead || own.send(message));
    });
    await page.reload();
    await button(page, "Race bots").click();
    await reachTurn(page, 1);
    links[0].isDead = true;
    await button(page, "Go").click();
    await reachTurn(page, 2);
    assert.equal(links.length, 2);
  },
);

scenario(
  "leaving the page leaves the queue",
  async (server, open) => {
    const [page, watcher] = [await open(), await server.guest()];
    await page.getByRole("link", { name: "Find players" }).first().click();
    await sees(page, "Nobody else is waiting yet");
    await page.goto(`${server.url}/readyz`);
    // Well before the server would pass over a silent player.
    const signal = AbortSignal.timeout(5000);
    while ((await watcher.call("GET", "games/road/queue")).players > 0) signal.throwIfAborted();
  },
  CONFIGURED,
);

scenario("a banned guest is told so, and is not made a new guest", async (server, open) => {
  const page = await seatIn(server, open, { game: "road", seats: 2 });
  await sees(page, "Leave");
  server.command("ban", "Ann");
  await (await server.guest()).call("POST", "matches", { game: "raid", seats: 2 });
  const signUps = [];
  page.on("request", (request) => request.url().endsWith("/guests") && signUps.push(request));
  await page.goto(server.url);
  await sees(page, /banned/);
  await page.getByRole("listitem").filter({ hasText: "Raid" }).waitFor();
  const refusal = page.waitForResponse((response) => response.request().method() === "POST");
  await button(page, "Race bots").click();
  assert.equal((await refusal).status(), 401);
  assert.deepEqual(signUps, []);
});

scenario("stacked accents in chat stay in their row", async (server, open) => {
  await (await server.guest()).call("POST", "chat", { text: `zalgo${"\u030d".repeat(48)}` });
  const line = (await open()).getByRole("listitem").filter({ hasText: "zalgo" });
  assert.ok((await line.innerText()).match(/\u030d/gu).length < 8);
  assert.equal(await line.evaluate((item) => getComputedStyle(item).overflowY), "clip");
});
