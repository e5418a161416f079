// Makes requests and follows sockets, and checks each against the schemas that the same server gives.

import assert from "node:assert/strict";
import { on, once } from "node:events";
import Ajv from "ajv/dist/2020.js";
import WebSocket from "ws";

export class Auditor {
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
    if (described.content["text/plain"]) return text;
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
