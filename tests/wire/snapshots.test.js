// What the page and other people's programs are built against. `TURNPIKE_UPDATE=1 npm test` rewrites it.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Client } from "../../server/core/web/turnpike.js";
import { ROOT, Server } from "../browser/harness/server.js";
import { declare, declareModule, definitions, reachable } from "./declarations.js";

async function compare(file, text) {
  if (process.env.TURNPIKE_UPDATE) await writeFile(join(ROOT, file), text);
  assert.deepEqual(text.split("\n"), (await readFile(join(ROOT, file), "utf8")).split("\n"));
}

const isProse = (key, value) =>
  ["description", "summary", "title"].includes(key) && typeof value === "string";
const shape = (value) =>
  JSON.stringify(value, (key, part) => (isProse(key, part) ? undefined : part));
const lines = (prefix, named = {}) =>
  Object.entries(named).map(([name, part]) => `${prefix} ${name} ${shape(part)}\n`);

const server = await Server.start();
after(() => server.stop());
const client = new Client(server.url);
const openapi = await client.call("GET", "openapi.json");
const schemas = new Map();
for (const path of (await client.call("GET", "schemas")).schemas)
  schemas.set(path, await client.call("GET", path));

test("the routes, messages and games' shapes are as they were", async () => {
  assert.deepEqual(await new Validator().validate(structuredClone(openapi)), { valid: true });
  const all = [...lines("route", openapi.paths), ...lines("body", openapi.components.schemas)];
  for (const [path, { $defs, ...root }] of schemas) all.push(...lines(path, { root, ...$defs }));
  await compare("tests/wire/shapes.txt", all.join(""));
});

const banner = (source) => `// @generated from ${source} by tests/wire/snapshots.test.js.\n`;
const prefix = (path) => path.match(/\w+$/)[0].replace(/./, (letter) => letter.toUpperCase());
const group = (path) => [prefix(path), definitions(schemas.get(path))];

test("the page's types are those of the schemas", async () => {
  const groups = [
    ["Http", openapi.components.schemas],
    ...["server-message", "news-message", "replay-line"].map((name) => group(`schemas/${name}`)),
    group("schemas/client-message"),
  ];
  await compare("server/core/web/protocol.d.ts", banner("the schemas") + (await declare(groups)));
});

test("each game's types are those of its schemas", async () => {
  for (const { name } of (await client.call("GET", "games")).games) {
    const paths = [...schemas.keys()].filter((path) => path.startsWith(`games/${name}/`));
    // The view comes first, so its definitions keep their own names.
    const types = await declare(paths.sort().reverse().map(group));
    await compare(`games/${name}/web/types.d.ts`, banner("the game's schemas") + types);
  }
});

test("the module's declarations are those of its source", async () => {
  const wireTypes = await declare([
    ["Http", reachable(openapi.components.schemas, ["Account"])],
    group("schemas/server-message"),
    group("schemas/client-message"),
  ]);
  const declarations = declareModule(join(ROOT, "server/core/web/turnpike.js"), wireTypes);
  await compare("server/core/web/turnpike.d.ts", banner("turnpike.js") + declarations);
});
