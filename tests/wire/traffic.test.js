// Real requests and messages, against the schemas that the same server gives.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { test } from "node:test";
import WebSocket from "ws";
import { Provider } from "../browser/harness/provider.js";
import { HOST_KEY, Server } from "../browser/harness/server.js";
import { Auditor } from "./auditor.js";

const GAMES = {
  road: {
    options: { mode: "deathrace", max_turns: 10 },
    orders: { vehicles: [{ id: 0, steer: 0, throttle: 1, guns: [{ id: 0, target: null }] }] },
    deed: { do: "buy", chassis: "limousine" },
  },
  raid: { options: { level: "tutorial" }, orders: { moves: {} }, deed: { do: "forget_symbols" } },
  dungeon: {
    options: { initiative: "atb" },
    orders: { vote: "explore" },
    deed: { do: "start_over" },
  },
};

async function useAccounts(audit) {
  const body = { name: "Ann", password: "correct horse" };
  await audit.call("POST /accounts", { body });
  assert.equal((await audit.call("POST /accounts", { body })).code, "name_taken");
  await audit.call("DELETE /sessions", await audit.call("POST /sessions", { body }));
  const { token } = await audit.call("POST /account/password", {
    ...(await audit.call("POST /sessions", { body })),
    body: { password: body.password, new_password: "battery staple" },
  });
  await audit.call("GET /account", { token });
  await audit.call("DELETE /account", { token, body: { password: "battery staple" } });
}

async function followNews(audit) {
  const { token } = await audit.call("POST /guests");
  const socket = new WebSocket(`${audit.api.replace("http", "ws")}account/ws`);
  const messages = on(socket, "message");
  await once(socket, "open");
  audit.unmet.delete("GET /account/ws");
  const hello = { type: "hello", token };
  for (const request of [hello, { type: "ping" }, hello]) {
    audit.check("schemas/news-request", request);
    socket.send(JSON.stringify(request));
    audit.check("schemas/news-message", JSON.parse((await messages.next()).value[0]));
  }
}

async function meet(audit) {
  const own = { ...(await audit.call("POST /guests")), game: "road" };
  await audit.call("POST /chat", { ...own, body: { text: "hello" } });
  const { players } = await audit.call("POST /account/mutes", { ...own, body: { name: "road" } });
  await audit.call("POST /account/mutes/{account}", { ...own, ...players[0] });
  await audit.call("POST /account/name", { ...own, body: { name: "Cy" } });
  await audit.call("POST /toml", { body: { text: "size = 70" } });
  const [{ name }] = (await audit.call("GET /schedule")).events;
  await audit.call("POST /schedule/{event}/match", { ...own, event: name });
  await audit.call("GET /games/{game}/queue/stakes", own);
  for (const method of ["POST", "GET", "DELETE"])
    await audit.call(`${method} /games/{game}/queue`, own);
  for (const table of ["leaderboard", "league", "records"])
    await audit.call(`GET /games/{game}/${table}`, own);
  for (const path of ["chat", "online", "account/mutes"]) await audit.call(`GET /${path}`, own);
  await audit.call("DELETE /account/mutes/{account}", { ...own, ...players[0] });
}

async function logInOutside(audit, provider) {
  const [name] = (await audit.call("GET /logins")).providers;
  const body = { provider: name, shows_code: true };
  const { url, secret } = await audit.call("POST /logins", { body });
  provider.user = { sub: "1" };
  const query = new URL(await provider.follow(url)).search;
  const page = await audit.call("GET /logins/{provider}/callback", { provider: name, query });
  const [code] = page.match(/\b[0-9A-Z]{8}\b/);
  const login = await audit.call("POST /logins/finish", { body: { secret, code } });
  await audit.call("POST /account/bot", login);
}

async function host(audit) {
  const call = async (route, fields) => {
    const answer = await audit.call(route.replace(" ", " /host/"), { token: HOST_KEY, ...fields });
    assert.equal(answer.message, undefined, route);
    return answer;
  };
  const { token } = await call("POST sessions", { body: { external_id: "7", name: "Di" } });
  const { account } = await call("POST accounts", { body: { name: "Ed" } });
  const seats = [{ external_id: "7" }, { account: account.id }];
  const request = { game: "road", seats, rated: true, options: { max_turns: 2 } };
  const { id } = await call("POST matches", { body: request });
  const [ed, di] = [{ account: "Ed", game: "road" }, await audit.follow("road", id, token)];
  const { password } = await call("POST accounts/{account}/password", ed);
  const his = await audit.call("POST /sessions", { body: { name: "Ed", password } });
  const other = await audit.follow("road", id, his.token);

  const { line } = await di.ask({ type: "chat", text: "rude" }, "chat");
  await audit.call("POST /reports", { token: his.token, body: { line, reason: "rude" } });
  await call("DELETE reports/{report}", { report: (await call("GET reports")).reports[0].id });
  await call("DELETE chat/{line}", { line });
  await di.until("chat_deleted");
  await call("POST announcement", { body: { text: "hello" } });
  await di.until("announcement");
  await audit.call("GET /announcement");
  await call("DELETE announcement");
  await call("GET matches");
  for (const turn of [1, 2]) {
    for (const [seat, socket] of [di, other].entries()) {
      const orders = { vehicles: [{ id: seat, steer: 0, throttle: 1 }] };
      await socket.ask({ type: "orders", turn, orders }, "accepted");
    }
    await di.until(turn === 1 ? "prompt" : "over");
  }
  await call("DELETE accounts/{account}/rating", ed);
  const next = await call("POST matches", { body: { ...request, seats: [...seats, {}] } });
  await call("DELETE matches/{id}/players/{account}", { id: next.id, ...ed });
  await call("DELETE matches/{id}", next);

  const home = await call("GET accounts/{account}/homes/{game}", { ...ed, game: "raid" });
  await call("POST accounts/{account}/homes/{game}", { ...ed, game: "raid", body: home });
  for (const [mark, body] of [["bot"], ["silence", {}], ["ban", { duration_ms: 60_000 }]]) {
    await call(`POST accounts/{account}/${mark}`, { ...ed, body });
    await call("GET accounts/{account}", ed);
    await call(`DELETE accounts/{account}/${mark}`, ed);
  }
  await call("DELETE accounts/{account}/sessions", ed);
  await call("POST accounts/{account}/role", { ...ed, body: { role: "moderator" } });
  await call("POST accounts/{account}/name", { ...ed, body: { name: "Eddy" } });
  const invitation = await call("POST invitations", { body: { uses: 2 } });
  for (const list of ["status", "audit", "webhooks", "accounts", "invitations", "endings"])
    await call(`GET ${list}`);
  await call("DELETE invitations/{code}", invitation);
  await call("DELETE accounts/{account}", { account: account.id });
  await call("POST webhooks/retry");
  for (const route of ["POST drain", "POST undrain"]) await call(route, { body: {} });
}

async function play(audit, game, { options, orders, deed }) {
  const [ann, bo] = [
    await audit.call("POST /guests"),
    await audit.call("POST /guests", { body: { name: game } }),
  ];
  const { token } = ann;
  audit.check(`games/${game}/schemas/deed`, deed);
  await audit.call("POST /games/{game}/home", { token, game, body: deed });
  const { id } = await audit.call("POST /matches", { token, body: { game, seats: 2, options } });
  const body = { entry: {} };
  audit.check(`games/${game}/schemas/entry`, body.entry);
  await audit.call("POST /games/{game}/form", { token, game, body: { options, players: 2 } });
  await audit.call("GET /matches/{id}/stakes", { token, id });
  await audit.call("POST /matches/{id}/stakes", { token, id, body });
  await audit.call("POST /matches/{id}/seats", { token, id, body });
  const one = await audit.follow(game, id, token);
  await one.until("news");
  await audit.call("POST /matches/{id}/seats", { ...bo, id });
  await one.until("prompt");
  const other = await audit.follow(game, id, bo.token);
  if (game !== "dungeon") await one.ask({ type: "preview", turn: 1, orders, id: "a" }, "preview");
  if (game === "raid") await one.ask({ type: "ask", turn: 1, question: "hint" }, "answer");
  await one.ask({ type: "orders", turn: 9, orders }, "error");
  await one.ask({ type: "undo", turn: 1 }, "error");
  await one.ask({ type: "ping" }, "pong");
  await one.ask({ type: "back" }, "accepted");
  await one.ask({ type: "chat", text: "hello" }, "chat");
  await audit.call("GET /matches/{id}/chat", { id });
  await audit.call("GET /account/events", { token });
  await audit.call("POST /matches/{id}/bookmark", { token, id, body: { seen: 0 } });
  await audit.call("GET /matches/{id}/bookmark", { token, id });
  await one.ask({ type: "orders", turn: 1, orders, id: 1 }, "waiting");
  await one.ask({ type: "resign" }, "accepted");
  await other.ask({ type: "resign" }, "over");
  audit.check(
    `games/${game}/schemas/home`,
    await audit.call("GET /games/{game}/home", { token, game }),
  );
  if (game === "road")
    audit.check("games/road/schemas/world", await audit.call("GET /games/{game}/world", { game }));
  await audit.call("GET /characters", { token });
  await audit.call("GET /history", { token });
  for (const { party } of (await audit.call("GET /matches/{id}", { id })).seats)
    audit.check(`games/${game}/schemas/announcement`, party);

  const next = { token, id: (await audit.call("POST /matches/{id}/rematch", { token, id })).id };
  await audit.call("POST /matches/{id}/seats", { ...next, token: bo.token });
  await audit.call("DELETE /matches/{id}/seats/{seat}", { ...next, seat: 1 });
  await audit.call("DELETE /matches/{id}", next);

  const bots = await audit.call("POST /matches", {
    token,
    body: { game, seats: 2, min_turn_ms: 0, options },
  });
  await audit.call("POST /matches/{id}/start", { token, id: bots.id, body: { empty: "bots" } });
  await (await audit.follow(game, bots.id)).until("over");
  await audit.call("GET /matches/{id}/log", { id: bots.id });
  const lines = await audit.call("GET /matches/{id}/replay", { id: bots.id });
  for (const line of lines) {
    audit.check("schemas/replay-line", line);
    audit.checkParts(game, line);
  }

  const [{ view, scene }, turns, over] = [lines[0], lines.slice(1, -1).slice(0, 5), lines.at(-1)];
  const parts = turns.map(({ events, view }) => ({ events, view }));
  const { logs } = await audit.call("POST /games/{game}/log", {
    game,
    body: { view, turns: parts, scene, reason: over.outcome.reason },
  });
  assert.deepEqual(
    logs,
    turns.map(({ log }) => log ?? []),
  );
}

test(
  "every route, message and shape is met, and fits its schema",
  { timeout: 120_000 },
  async (context) => {
    const provider = await Provider.start();
    const flags = ["--host-key", HOST_KEY, "--config", provider.config];
    const server = await Server.start(["turnpike-server", ...flags]);
    context.after(() => Promise.all([server.stop(), provider.stop()]));
    provider.register(server);
    const audit = await new Auditor().open(server);
    await useAccounts(audit);
    for (const { name } of (await audit.call("GET /games")).games)
      await play(audit, name, GAMES[name]);
    await meet(audit);
    await followNews(audit);
    await logInOutside(audit, provider);
    await host(audit);
    await audit.call("GET /matches", { query: "?limit=2" });
    await audit.call("GET /schemas");
    await audit.call("GET /schemas/{name}", { name: "replay-line" });
    await audit.call("GET /games/{game}/schemas/{name}", { game: "road", name: "view" });
    assert.deepEqual([...audit.unmet], []);

    for (const [schema, wrong] of [
      ["schemas/client-message", { type: "orders", orders: {} }],
      ["schemas/client-message", { type: "chat", text: "hello", to: 1 }],
      ["schemas/server-message", { type: "accepted", turn: "1" }],
      [
        "games/road/schemas/orders",
        { vehicles: [{ id: 0, steer: 0, throttle: 1, guns: [{ id: 0 }] }] },
      ],
      ["games/raid/schemas/options", { laps: 1 }],
      ["games/dungeon/schemas/view", {}],
      ["openapi#/components/schemas/NewMatch", { game: "road" }],
    ])
      assert.ok(!audit.fits(schema, wrong), schema);
  },
);
