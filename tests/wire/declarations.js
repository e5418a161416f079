// Makes TypeScript declarations from the schemas that a server gives, and from turnpike.js.

import { isDeepStrictEqual } from "node:util";
import { compile } from "json-schema-to-typescript";
import { format } from "prettier";
import ts from "typescript";

const lastPart = (reference) => reference.split("/").at(-1);
const references = (schema) =>
  [...JSON.stringify(schema).matchAll(/"\$ref":"([^"]+)"/g)].map(([, path]) => lastPart(path));

/** A schema's root and its definitions, by name. */
export const definitions = ({ $defs, ...root }) => ({ ...$defs, [root.title]: root });

/**
 * Rewrites what the compiler would get wrong: it drops the siblings of `$ref` and `oneOf`, and
 * makes a type of every title.
 */
function normalise(schema, rename) {
  if (typeof schema !== "object") return schema;
  const { $ref, oneOf, description, ...rest } = schema;
  const inner = (part) => normalise(part, rename);
  for (const key of ["title", "$schema", "default"]) delete rest[key];
  for (const key of ["items", "additionalProperties"]) rest[key] &&= inner(rest[key]);
  for (const key of ["anyOf", "allOf"]) rest[key] &&= rest[key].map(inner);
  if (rest.prefixItems) [rest.items, rest.prefixItems] = [rest.prefixItems.map(inner), undefined];
  for (const key of ["properties", "patternProperties"])
    rest[key] &&= Object.fromEntries(
      Object.entries(rest[key]).map(([name, part]) => [name, inner(part)]),
    );
  const own = JSON.parse(JSON.stringify(rest));
  const other = $ref ? { tsType: rename(lastPart($ref)) } : oneOf && { oneOf: oneOf.map(inner) };
  const whole = other && own.properties ? { allOf: [own, other] } : (other ?? own);
  if (Object.keys(whole).length === 0) whole.tsType = "any";
  return description ? { ...whole, description } : whole;
}

/**
 * Declares each definition once. One that differs from an earlier one of its name, as a request's
 * may from a response's, gets its group's prefix.
 * @param {[prefix: string, definitions: object][]} groups
 */
export async function declare(groups) {
  const all = new Map();
  const shape = (schema) =>
    JSON.parse(JSON.stringify(schema), (key, part) =>
      key === "description" && typeof part === "string" ? undefined : part,
    );
  for (const [prefix, named] of groups) {
    const clashes = new Set();
    const rename = (name) => (clashes.has(name) ? prefix + name : name);
    const differs = (name) =>
      all.has(rename(name)) &&
      !isDeepStrictEqual(shape(all.get(rename(name))), shape(normalise(named[name], rename)));
    // A renamed definition changes those that refer to it, so search again after each.
    const nextClash = () => Object.keys(named).find((name) => !clashes.has(name) && differs(name));
    for (let name; (name = nextClash());) clashes.add(name);
    for (const name in named)
      if (!all.has(rename(name))) all.set(rename(name), normalise(named[name], rename));
  }
  const options = { bannerComment: "", additionalProperties: false, format: false };
  const sorted = [...all].sort(([one], [other]) => (one < other ? -1 : 1));
  const types = await Promise.all(sorted.map(([name, schema]) => compile(schema, name, options)));
  return format(types.join(""), { parser: "typescript", printWidth: 100 });
}

/** The definitions that some roots need. */
export function reachable(named, roots) {
  const names = new Set(roots);
  for (const name of names) references(named[name]).forEach((each) => names.add(each));
  return Object.fromEntries([...names].map((name) => [name, named[name]]));
}

/** Declares a module, with the `wire` types that it imports written out, so that it is one file. */
export function declareModule(path, wireTypes) {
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
  ts.createProgram([path], options).emit(undefined, (_, text) => (declarations = text));
  const namespace = `export namespace wire {\n${wireTypes.replace(/^(?=.)/gm, "    ")}}\n`;
  return declarations.replace(/^import .* wire from .*\n/m, "") + namespace;
}
