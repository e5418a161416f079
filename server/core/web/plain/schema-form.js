// Builds form controls from a JSON Schema, of the kinds that `schemars` makes from Rust's types.

import { el, h } from "../dom.js";
import { button, input, select } from "../widgets.js";
import { title } from "../words.js";
/** @import { Child } from "../dom.js" */

/** @typedef {Record<string, any>} Schema */
/** The controls for one value, which keep what has been entered. @typedef {{ render: (label: string) => Child, value: () => any }} Part */
/** @typedef {{ root: Schema, seats: string[], own: number | null, depth: number }} Scope */

/** A type may contain itself, so below this depth nothing is chosen until the player chooses. */
const DEPTH_UNFOLDED = 5;

/**
 * @param {Schema} root @param {string[]} seats The seats' names, to offer where a value is a seat.
 * @param {number | null} own The player's own seat, which is seldom the one meant.
 */
export const schemaForm = (root, seats, own) => part(root, { root, seats, own, depth: 0 });

/** @param {Schema} schema @param {Schema} root @returns {Schema} */
function resolved(schema, root) {
  const { $ref, ...own } = Object(schema);
  if (!$ref) return own;
  const name = decodeURIComponent($ref.split("/").at(-1));
  const target = resolved($ref === "#" ? root : root.$defs[name], root);
  // A tagged variant that holds a struct has only its tag beside the reference.
  const both = target.properties &&
    own.properties && {
      properties: { ...own.properties, ...target.properties },
      required: [...(own.required ?? []), ...(target.required ?? [])],
    };
  return { name, ...target, ...own, ...both };
}

/** @param {Schema} given @param {Scope} outer @returns {Part} */
function part(given, outer) {
  const [schema, scope] = [resolved(given, outer.root), { ...outer, depth: outer.depth + 1 }];
  const { oneOf, anyOf, allOf, ...rest } = schema;
  if (allOf || (schema.properties && (oneOf ?? anyOf)))
    return merged(
      (allOf ? [{ ...rest, oneOf, anyOf }, ...allOf] : [rest, { oneOf, anyOf }]).map((each) =>
        part(each, scope),
      ),
    );
  if ("const" in schema || schema.type === "null")
    return { render: () => null, value: () => schema.const ?? null };
  if (schema.name === "Seat")
    return choice(
      scope.seats.map((name, seat) => ({ const: seat, title: name })),
      { default: scope.own === 0 ? 1 : 0, ...schema },
      scope,
    );
  const kinds = variants(schema, scope.root);
  if (kinds) return choice(kinds, schema, scope);
  if (schema.type === "array")
    return schema.prefixItems ? tuple(schema, scope) : list(schema, scope);
  if (schema.type === "object")
    return schema.properties || !itemOfAMap(schema) ? record(schema, scope) : map(schema, scope);
  return schema.type === "boolean" ? checkbox(schema.default === true) : typed(schema);
}

/** @param {Schema} schema @param {Schema} root @returns {Schema[] | undefined} */
function variants(schema, root) {
  if (schema.enum) return schema.enum.map((/** @type {unknown} */ value) => ({ const: value }));
  if (Array.isArray(schema.type))
    return schema.type.map((type) => ({ ...schema, type, title: undefined }));
  return (schema.oneOf ?? schema.anyOf)?.flatMap((/** @type {Schema} */ each) => {
    const inner = resolved(each, root);
    return (!inner.properties && variants(inner, root)) || [inner];
  });
}

/** A variant's tag, its one key or its type, in words. @param {Schema} schema */
function nameOfVariant(schema) {
  const fields = Object.entries(schema.properties ?? {});
  const tag = fields.find(([, field]) => field.const !== undefined)?.[1].const;
  if (schema.type === "null" || schema.const === null) return "None";
  const key = fields.length === 1 ? fields[0][0] : undefined;
  return schema.title ?? title(String(schema.const ?? tag ?? schema.name ?? key ?? schema.type));
}

/** @param {Schema[]} kinds @param {Schema} schema @param {Scope} scope @returns {Part} */
function choice(kinds, schema, scope) {
  /** @type {Part[]} */
  const parts = [];
  const usual = kinds.findIndex((each) =>
    each.type === "null" ? !schema.default : "const" in each && each.const === schema.default,
  );
  let chosen = scope.depth > DEPTH_UNFOLDED ? usual : Math.max(usual, 0);
  const current = () => (chosen < 0 ? undefined : (parts[chosen] ??= part(kinds[chosen], scope)));
  /** @type {[number, string][]} */
  const names = kinds.map((each, index) => [index, nameOfVariant(each)]);
  return {
    render: (label) => [
      select(
        label,
        chosen < 0 ? [[-1, "Choose…"], ...names] : names,
        chosen,
        (next) => (chosen = next),
      ),
      // A variant's fields have names of their own, so they need no heading.
      h(
        "div.variant",
        { key: `${label} ${chosen}` },
        current()?.render(kinds[chosen].properties ? "" : `${label} value`),
      ),
      kinds[chosen]?.description && el("p.quiet", kinds[chosen].description),
    ],
    value: () => current()?.value(),
  };
}

/** @param {string} label @param {Child[]} children */
const group = (label, ...children) =>
  label ? h("fieldset", { key: label }, el("legend", label), children) : children;

/** @param {Part[]} parts @returns {Part} */
const merged = (parts) => ({
  render: (label) => parts.map((each) => each.render(label)),
  value: () => Object.assign({}, ...parts.map((each) => each.value())),
});

/** @param {Schema} schema @param {Scope} scope @returns {Part} */
function record({ properties = {}, required = [] }, scope) {
  // The properties come sorted by name, but `required` has the order in which they were declared.
  const fields = [...new Set([...required, ...Object.keys(properties)])].map((key) => {
    const field = properties[key] ?? {};
    const isNeeded =
      required.includes(key) ||
      field.type === "boolean" ||
      (field.type === "array" && !field.default?.length);
    return { key, field: isNeeded ? part(field, scope) : optional(field, scope) };
  });
  return {
    render: (label) =>
      group(
        label,
        fields.map(({ key, field }) => field.render(title(key))),
      ),
    value: () => Object.fromEntries(fields.map(({ key, field }) => [key, field.value()])),
  };
}

/** A field that is left out until it is ticked. @param {Schema} schema @param {Scope} scope @returns {Part} */
function optional(schema, scope) {
  const kinds = variants(resolved(schema, scope.root), scope.root);
  const others = kinds?.filter((each) => each.type !== "null" && each.const !== null);
  const inner = !others
    ? schema
    : others.length === 1
      ? others[0]
      : { oneOf: others, default: schema.default };
  const isSet = checkbox(false);
  /** @type {Part | undefined} */
  let made;
  const current = () => (isSet.value() ? (made ??= part(inner, scope)) : undefined);
  return {
    render: (label) => [isSet.render(`Set ${label.toLowerCase()}`), current()?.render(label)],
    value: () => current()?.value(),
  };
}

/** @param {Schema} schema @param {Scope} scope @returns {Part} */
function tuple(schema, scope) {
  /** @type {Part[]} */
  const items = schema.prefixItems.map((/** @type {Schema} */ each) => part(each, scope));
  return {
    render: (label) =>
      group(
        label,
        items.map((item, index) => item.render(`${label} ${index + 1}`)),
      ),
    value: () => items.map((item) => item.value()),
  };
}

/** @param {Schema} schema @param {Scope} scope @returns {Part} */
function list({ items: itemSchema = {}, minItems = 0, maxItems = Infinity }, scope) {
  const items = Array.from({ length: minItems }, () => part(itemSchema, scope));
  /** @param {string} label */
  const render = (label) =>
    group(
      label,
      items.map((item, index) => [
        item.render(`${label} ${index + 1}`),
        items.length > minItems &&
          button("Remove", () => items.splice(index, 1), {
            "aria-label": `Remove ${label} ${index + 1}`,
          }),
      ]),
      items.length < maxItems &&
        button(`Add to ${label}`, () => items.push(part(itemSchema, scope)), {
          class: "repeats",
          key: "add",
        }),
    );
  return { render, value: () => items.map((item) => item.value()) };
}

/** @param {Schema} schema @returns {Schema | undefined} */
const itemOfAMap = (schema) =>
  Object.values(schema.patternProperties ?? {})[0] ?? (schema.additionalProperties || undefined);

/** @param {Schema} schema @param {Scope} scope @returns {Part} */
function map(schema, scope) {
  const properties = { name: { type: "string" }, value: itemOfAMap(schema) };
  const entries = list(
    { items: { type: "object", properties, required: ["name", "value"] } },
    scope,
  );
  /** @param {{ name: string, value: unknown }} entry */
  const pair = ({ name, value }) => [name, value];
  return { ...entries, value: () => Object.fromEntries(entries.value().map(pair)) };
}

/** @param {boolean} checked @returns {Part} */
function checkbox(checked) {
  const onchange = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
    (checked = target.checked);
  return {
    render: (label) =>
      h("label.tick", { key: label }, h("input", { type: "checkbox", checked, onchange }), label),
    value: () => checked,
  };
}

/** A number or a text. If the schema allows any value, what reads as JSON is sent as that. @param {Schema} schema @returns {Part} */
function typed({ type, minimum, maximum, maxLength, description, default: usual = "" }) {
  let text = String(usual ?? "");
  const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => (text = target.value);
  const isNumber = type === "integer" || type === "number";
  const limits = isNumber
    ? {
        type: "number",
        required: true,
        min: minimum,
        max: maximum,
        step: type === "integer" ? 1 : "any",
      }
    : { maxlength: maxLength, autocomplete: "off" };
  // Rust's own limits, as of a `u8`, are not worth showing.
  const range = minimum !== undefined && maximum < 127 ? `${minimum} to ${maximum}` : undefined;
  return {
    render: (label) =>
      input(label, { ...limits, placeholder: range, title: description, value: text, oninput }),
    value() {
      if (type) return isNumber ? Number(text) : text;
      try {
        return JSON.parse(text);
      } catch {
        return text;
      }
    },
  };
}
