// Shows a JSON value in as few lines as stay readable.

import { el } from "../dom.js";

const COLUMNS = 64;

/**
 * A value stays on one line if it is short.
 * @param {unknown} value @param {string} [indent] @returns {string}
 */
function formatJson(value, indent = "") {
  const line = JSON.stringify(value);
  if (indent.length + line.length <= COLUMNS || typeof value !== "object" || !value) return line;
  const [inner, isList] = [`${indent}  `, Array.isArray(value)];
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return line;
  const parts = Object.entries(value).map(
    ([key, part]) =>
      `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${formatJson(part, inner)}`,
  );
  return `${line.at(0)}\n${parts.join(",\n")}\n${indent}${line.at(-1)}`;
}

/** @param {unknown} value */
export const jsonBlock = (value) => el("pre", formatJson(value));
