// What Turnpike adds to a boardgame.io game: guards, bots, deadlines, and the transport.

import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { newProject, run } from "./project.js";
import { sitDown, until } from "./table.js";

const [project, oldProject] = await Promise.all([newProject(), newProject("boardgame.io-0.39")]);
const oldServer = await oldProject.serve(["older"]);
const server = await project.serve(["cards", "climb", "race"]);
const { Client, BoardClient, Turnpike, ...games } = await project.import(`
  export { Client } from "turnpike";
  export { Client as BoardClient } from "boardgame.io/client";
  export { Turnpike } from "turnpike/boardgame-client";
  ${["cards", "climb", "race"].map((name) => `export { default as ${name} } from "./src/${name}.js";`).join("\n")}`);

async function table(context, request) {
  const seated = await sitDown(Client, server, { seats: 2, ...request });
  context.after(seated.close);
  return seated;
}

function boardClient(context, name, options, settings) {
  const [changes, errors] = [new EventEmitter(), []];
  const onError = (error) => (errors.push(error.message), changes.emit("change"));
  const multiplayer = Turnpike({ server: server.url, onError, ...settings });
  const client = BoardClient({ game: games[name], debug: false, multiplayer, ...options });
  client.subscribe(() => changes.emit("change"));
  client.start();
  context.after(() => client.stop());
  return Object.assign(client, {
    errors,
    until: (holds) => until(changes, () => holds(client.getState())),
  });
}

test("a client cannot act for another seat, send a disabled event, or end the game", async (context) => {
  const { order, viewers } = await table(context, { game: "cards" });
  const [own, rivals] = viewers.map(({ last }) => last.view.G.hand?.[0]);
  for (const [orders, why] of [
    [{ move: "bury", args: [rivals], playerID: "1" }, /not allowed/],
    [{ event: "endGame", args: [{ winner: "0" }] }, /own rules/],
    [{ event: "setPhase", args: ["playing"] }, /does not let/],
    [{ event: "constructor" }, /does not let/],
    [{ move: "toString" }, /no such move/],
    [{ move: ["bury"], args: [own] }, /no such move/],
    [{ type: "SYNC", state: {} }, /one of/],
    [{ undo: true }, /several players/],
    ["bury", /one of/],
  ])
    assert.match(await order(0, orders), why);
  const climb = await table(context, { game: "climb" });
  assert.match(
    await climb.order(0, { move: "step", args: [{ size: 1 }], playerID: "1" }),
    /not your turn/,
  );
  assert.match(await climb.order(1, { event: "endGame" }), /own rules/);
  assert.match(await climb.order(1, { move: "step", args: [null] }), /could not make sense/);
  await assert.rejects(
    table(context, { game: "cards", options: { setupData: { goal: 99 } } }),
    /at most 50/,
  );
});

test("nobody is sent the seed, another's hand or a redacted move, live or in a replay", async (context) => {
  const { order, send, viewers, match } = await table(context, { game: "cards" });
  const hands = viewers.map(({ last }) => last.view.G.hand ?? []);
  for (const seat of [0, 1]) await order(seat, { move: "bury", args: [hands[seat][0]] });
  await order(0, { move: "play", args: [hands[0][1]] });
  await send(1, { type: "resign" });
  const sent = [...viewers.map(({ heard }) => heard), await server.replay(match.code)];
  for (const [seat, messages] of sent.entries()) {
    const own = new Set([
      hands[0][1],
      ...(hands[seat] ?? []),
      ...(viewers[seat]?.last.view.G.hand ?? []),
    ]);
    const text = JSON.stringify(messages);
    assert.deepEqual(
      text.match(/card-\d+/g).filter((card) => !own.has(card)),
      [],
    );
    assert.doesNotMatch(text, /prngstate|"seed":"/);
  }
  const other = await table(context, { game: "cards" });
  assert.notDeepEqual(other.viewers[0].last.view.G.hand, hands[0]);
});

test("bots play from `ai.enumerate`, also beside a player who is always active", async (context) => {
  assert.match(
    await run(
      project.folder,
      "turnpike-server",
      "test",
      "cards",
      "--games",
      "games",
      "--matches",
      "1",
      "--seats",
      "3",
    ),
    /passes/,
  );
  const { order, viewers } = await table(context, { game: "race", seats: 3, bots: 2 });
  assert.deepEqual(viewers[0].last.choices[0].label, "run()");
  for (let step = 0; step < 8; step++) await order(0, { move: "run" });
  const { view, outcome } = viewers[0].last;
  assert.deepEqual(
    [view.G.runners[0].steps, outcome.standings[0].seat > 0, viewers[1].last.view.G],
    [8, true, null],
  );
});

test("a player who resigns or misses the deadline is skipped, and the replay verifies", async (context) => {
  const { send, order, viewers, match } = await table(context, { game: "climb", seats: 3 });
  await send(1, { type: "resign" });
  assert.equal(viewers[0].last.view.ctx.currentPlayer, "0");
  while (viewers[0].last.type !== "over") await order(viewers[0].last.waiting[0], { move: "leap" });
  assert.equal(viewers[0].last.outcome.standings.at(-1).seat, 1);
  server.command("export", match.code, join(project.folder, "climb.jsonl"));
  assert.match(
    await run(project.folder, "turnpike-server", "verify", "climb.jsonl", "--games", "games"),
    /is true/,
  );
  const timed = await table(context, { game: "climb", seats: 3, turn_ms: 300 });
  await timed.settle(1);
  assert.equal(
    timed.viewers[0].heard.find(({ events }) => events).events[0].entries[0].action.payload.type,
    "endTurn",
  );
});

test("boardgame.io's clients meet by their matchID, move in bursts, undo, chat and outlive a crash", async (context) => {
  const [ann, bo, watcher] = ["1", "0", undefined].map((playerID) =>
    boardClient(context, "climb", { playerID, matchID: "summit" }),
  );
  await Promise.all([ann, bo, watcher].map((client) => client.until((state) => state)));
  assert.deepEqual(
    [ann, bo].map((client) => client.getState().isActive),
    [true, false],
  );
  ann.moves.step({ size: 2 });
  ann.moves.step({ size: 1 });
  assert.deepEqual(ann.getState().G.heights, [0, 3]);
  await watcher.until(({ G }) => G.heights[1] === 3);
  context.mock.method(console, "error", () => {});
  ann.undo();
  await ann.until(({ G }) => G.heights[1] === 2);

  await server.crash();
  await ann.until(({ isConnected }) => !isConnected);
  ann.moves.step({ size: 2 });
  await server.run();
  await Promise.all(
    [ann, bo].map((client) => client.until(({ G, log }) => G.heights[1] === 4 && log.length === 4)),
  );
  assert.deepEqual(
    bo.log.map(({ action }) => action.type),
    ["MAKE_MOVE", "MAKE_MOVE", "UNDO", "MAKE_MOVE"],
  );
  bo.sendChatMessage({ wave: true });
  await ann.until(() => ann.chatMessages.length);
  assert.deepEqual(
    [ann.chatMessages[0].sender, ann.chatMessages[0].payload],
    ["0", { wave: true }],
  );
  ann.events.endGame({ winner: "1" });
  await ann.until(() => ann.errors.length);
  assert.deepEqual(
    [ann.errors, ann.getState().ctx.gameover],
    [["only the game's own rules can end it"], undefined],
  );
});

test("a late client gets a filtered `initialState` and log, and cannot take another's seat", async (context) => {
  const seated = await table(context, { game: "cards" });
  const card = seated.viewers[0].last.view.G.hand[0];
  await seated.order(0, { move: "bury", args: [card] });
  const watcher = boardClient(context, "cards", { matchID: seated.match.code });
  await watcher.until((state) => state);
  assert.deepEqual(
    [watcher.log[0].action.payload.type, watcher.log[0].action.payload.args],
    ["bury", null],
  );
  assert.doesNotMatch(
    JSON.stringify([watcher.getInitialState(), watcher.getState()]),
    /card-|seed/,
  );
  const thief = boardClient(context, "cards", { matchID: seated.match.code, playerID: "0" });
  await thief.until(() => thief.errors.length);
  assert.deepEqual(
    [thief.getState(), thief.errors],
    [null, ["Every seat is taken. You can still watch. To watch, leave playerID out."]],
  );
});

test("moves that are made together all count, past the server's limit on instant orders", async (context) => {
  const options = (playerID) => ({ playerID, matchID: "marathon" });
  const runners = ["0", "1"].map((id) =>
    boardClient(context, "race", options(id), { setupData: { goal: 1010 } }),
  );
  await Promise.all(runners.map((client) => client.until((state) => state)));
  for (let step = 0; step < 1010; step++)
    runners.slice(0, step < 40 ? 2 : 1).forEach((client) => client.moves.run());
  await runners[1].until(({ ctx }) => ctx.gameover || runners.some(({ errors }) => errors.length));
  assert.deepEqual(
    [runners[1].getState().G.runners, runners.flatMap(({ errors }) => errors)],
    [[{ steps: 1010 }, { steps: 40 }], []],
  );
});

test("a client's event that leaves nobody active does not stall the match", async (context) => {
  for (const value of [{}, { "": "waking" }, { 9: "waking" }]) {
    const { order, viewers } = await table(context, { game: "climb", seats: 3 });
    await order(1, { event: "setActivePlayers", args: [{ value, minMoves: 5 }] });
    assert.equal(viewers[0].last.type, "prompt");
  }
});

test("the client of boardgame.io 0.39 connects too", async (context) => {
  const old = await oldProject.import(`
    export { Client } from "boardgame.io/client";
    export { Turnpike } from "turnpike/boardgame-client";
    export { default as game } from "./src/older.js";`);
  const changes = new EventEmitter();
  const clients = ["0", "1"].map((playerID) => {
    const client = old.Client({
      game: old.game,
      playerID,
      gameID: "old",
      debug: false,
      multiplayer: old.Turnpike({ server: oldServer.url }),
    });
    client.subscribe(() => changes.emit("change"));
    client.start();
    context.after(() => client.stop());
    return client;
  });
  await until(changes, () => clients.every((client) => client.getState()));
  clients[0].moves.guess(99);
  await until(changes, () => clients.every((client) => client.getState().G.tries === 29));
  assert.deepEqual(
    clients.map((client) => client.getState().log[0].action.payload.args),
    [[99], null],
  );
});

test("a move is given Immer's drafts only if the game could tell them from copies", async (context) => {
  await project.link("immer");
  for (const [name, imports, seen, expected] of [
    ["drafts", 'import { original } from "immer";', "original(G).count", 0],
    ["holes", "", "((list) => (delete list[0], list.indexOf(undefined)))(G.list)", 0],
    ["unset", "", "((list) => (Reflect.deleteProperty(list, 0), 0 in list))(G.list)", true],
    // Immer leaves a revoked draft in the new object if it is told not to freeze.
    ["wrapped", 'import "immer";', "(G.list.push(2), { list: G.list })", { list: [1, 2] }],
    ["copies", "", 'G[Symbol.for("immer-state")] === undefined', true],
  ]) {
    const moves = `{ add({ G }) { G.count++; G.seen = ${seen}; } }`;
    await project.write(
      `src/${name}.js`,
      `${imports} export default { name: "${name}", setup: () => ({ count: 0, list: [1] }), moves: ${moves} };`,
    );
    const seated = await sitDown(Client, await project.serve([name]), { game: name, seats: 2 });
    context.after(seated.close);
    await seated.order(0, { move: "add" });
    const { G } = seated.viewers[0].last.view;
    assert.deepEqual([G.count, G.seen], [1, expected]);
  }
});

test("an object that a move or `setup` puts in two places is still one after a hook has read it", async (context) => {
  await project.write(
    "src/same.js",
    `const read = ({ G }) => void G.cards.length;
    export default {
      name: "same",
      setup: () => ((card) => ({ cards: [{}, card], first: card }))({}),
      moves: { pick({ G }) { G.picked = G.cards[0]; } },
      phases: {
        only: {
          start: true,
          onBegin: read,
          turn: { onMove: read, order: { first: ({ G }) => G.cards.indexOf(G.first), next: () => 0 } },
        },
      },
      endIf: ({ G }) => G.picked && { at: G.cards.indexOf(G.picked) },
    };`,
  );
  const seated = await sitDown(Client, await project.serve(["same"]), { game: "same", seats: 2 });
  context.after(seated.close);
  await seated.order(1, { move: "pick" });
  assert.deepEqual(seated.viewers[1].last.view.ctx.gameover, { at: 0 });
});

test("a game that needs `window` is refused, and one that only has the word is not", async () => {
  await project.write(
    "needs.js",
    `export default { moves: { save: () => window.alert("saved") } };`,
  );
  await assert.rejects(
    project.tool("build", "needs.js", "--out", "other"),
    /needs\.js uses `window`, but the rules run on the server/,
  );
  await project.write(
    "glass.js",
    `export default { panes: ({ window }) => window.length ** 2, text: "window.open" };`,
  );
  await project.write(
    "careful.js",
    `export default { name: typeof window === "undefined" ? "server" : window.name };`,
  );
  await project.tool("build", "glass.js", "careful.js", "--out", "other");
  assert.match(await readFile(join(project.folder, "other/glass.js"), "utf8"), /Math\.pow/);
});
