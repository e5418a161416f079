// Real requests and messages, against the schemas that the same server gives.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import WebSocket from "ws";
import { Server } from "../browser/harness/server.js";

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

class Auditor {
  #ajv = new Ajv({ strict: false, validateFormats: false });
  /** The schemas, routes and types of message that have not been met yet. */
  unmet = new Set();

  async open(server) {
    this.api = `${server.url}/api/v1/`;
    const get = async (path) => (await fetch(this.api + path)).json();
    this.openapi = await get("openapi.json");
    this.#ajv.addSchema(this.openapi, "openapi");
    for (const [path, methods] of Object.entries(this.openapi.paths))
      for (const method in methods) this.unmet.add(`${method.toUpperCase()} ${path}`);
    for (const path of (await get("schemas")).schemas) {
      const schema = await get(path);
      this.#ajv.addSchema(schema, path);
      const types = path.startsWith("schemas/")
        ? schema.oneOf.map((each) => ` ${each.properties.type.const}`)
        : [""];
      for (const type of types) this.unmet.add(path + type);
    }
    return this;
  }

  fits(schema, value) {
    return this.#ajv.validate(schema, value);
  }

  check(schema, value) {
    assert.ok(
      this.fits(schema, value),
      `${schema}: ${this.#ajv.errorsText()} in ${JSON.stringify(value)}`,
    );
    this.unmet.delete(schema.startsWith("schemas/") ? `${schema} ${value.type}` : schema);
  }

  /** Checks the parts of a message, or of a replay's line, that belong to its game. */
  checkParts(game, message) {
    const part = (name, value) =>
      (value ?? null) !== null && this.check(`games/${game}/schemas/${name}`, value);
    for (const name of ["scene", "view", "frames", "preview", "question", "answer", "options"])
      part(name, message[name]);
    for (const event of message.events ?? []) part("event", event);
    for (const { orders } of message.type === "turn" ? message.orders : [message])
      part("orders", orders);
  }

  /** `route` is as OpenAPI has it, and `fields` fill its gaps. */
  async call(route, { token, body, query = "", ...fields } = {}) {
    const [method, path] = route.split(" ");
    const operation = this.openapi.paths[path][method.toLowerCase()];
    const checkBody = ({ content }, value) => {
      const { schema } = content["application/json"];
      if (schema.$ref) this.check(`openapi${schema.$ref}`, value);
      else assert.ok(this.fits(schema, value), route);
    };
    if (body) checkBody(operation.requestBody, body);
    const url = this.api + path.slice(1).replace(/\{(\w+)\}/g, (_, name) => fields[name]) + query;
    const headers = token ? { Authorization: `Bearer ${token}` } : {};
    const response = await fetch(url, { method, headers, body: JSON.stringify(body) });
    const described = operation.responses[response.ok ? response.status : "default"];
    if (response.ok) this.unmet.delete(route);
    if (response.ok && !token) assert.notDeepEqual(operation.security, [{ token: [] }], route);
    if (described.content["text/event-stream"]) {
      const reader = response.body.getReader();
      const [, data] = Buffer.from((await reader.read()).value)
        .toString()
        .match(/^data: (.*)/m);
      this.check(`openapi${described.content["text/event-stream"].schema.$ref}`, JSON.parse(data));
      return reader.cancel();
    }
    const text = await response.text();
    if (described.content["application/jsonl"])
      return text
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line));
    checkBody(described, JSON.parse(text));
    return JSON.parse(text);
  }

  async follow(game, id, token) {
    const socket = new WebSocket(`${this.api.replace("http", "ws")}matches/${id}/ws`);
    const messages = on(socket, "message");
    await once(socket, "open");
    this.unmet.delete("GET /matches/{id}/ws");
    const send = (message) => {
      this.check("schemas/client-message", message);
      this.checkParts(game, message);
      socket.send(JSON.stringify(message));
    };
    const until = async (type) => {
      for (;;) {
        const message = JSON.parse((await messages.next()).value[0]);
        this.check("schemas/server-message", message);
        this.checkParts(game, message);
        if (message.type === type) return message;
        assert.notEqual(message.type, "error", message.message);
      }
    };
    send({ type: "hello", token, after: 0, news: true });
    await until("welcome");
    return { until, ask: (message, type) => (send(message), until(type)) };
  }
}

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
    const server = await Server.start();
    context.after(() => server.stop());
    const audit = await new Auditor().open(server);
    await useAccounts(audit);
    for (const { name } of (await audit.call("GET /games")).games)
      await play(audit, name, GAMES[name]);
    await meet(audit);
    await followNews(audit);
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
