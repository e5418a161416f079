// What other people's programs are built against. `TURNPIKE_UPDATE=1 npm test` rewrites it.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { Validator } from "@seriousme/openapi-schema-validator";
import ts from "typescript";
import { Client } from "../../server/core/web/turnpike.js";
import { ROOT, Server } from "../browser/harness/server.js";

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

test("the routes, messages and games' shapes are as they were", async (context) => {
  const server = await Server.start();
  context.after(() => server.stop());
  const client = new Client(server.url);
  const openapi = await client.call("GET", "openapi.json");
  assert.deepEqual(await new Validator().validate(structuredClone(openapi)), { valid: true });
  const all = [...lines("route", openapi.paths), ...lines("body", openapi.components.schemas)];
  for (const path of (await client.call("GET", "schemas")).schemas) {
    const { $defs, ...root } = await client.call("GET", path);
    all.push(...lines(path, { root, ...$defs }));
  }
  await compare("tests/wire/shapes.txt", all.join(""));
});

test("the module's declarations are those of its source", async () => {
  const options = {
    allowJs: true,
    strict: true,
    declaration: true,
    emitDeclarationOnly: true,
    target: ts.ScriptTarget.ES2023,
    types: [],
    outDir: "unused",
  };
  let declarations;
  ts.createProgram([join(ROOT, "server/core/web/turnpike.js")], options).emit(
    undefined,
    (_, text) => (declarations = text),
  );
  await compare("server/core/web/turnpike.d.ts", `// Generated from turnpike.js.\n${declarations}`);
});
