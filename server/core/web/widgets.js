// Pieces that several screens use.

import { el, h } from "./dom.js";
/** @import { Child } from "./dom.js" */

/** @param {number} value @param {number} least @param {number} most */
export const clamp = (value, least, most) => Math.min(Math.max(value, least), most);

/** @param {Child} label @param {() => unknown} onclick @param {Record<string, any>} [props] */
export const button = (label, onclick, props) =>
  h("button", { type: "button", onclick, ...props }, label);

/** Shows a button's keyboard shortcut. @param {string} key */
export const hint = (key) => h("kbd", { "aria-hidden": true }, key);

/** Text for screen readers alone. @param {Child} text @param {Record<string, any>} [props] */
export const spoken = (text, props) => h("span.spoken", props, text);

/** A progress bar. Screen readers skip it, so put its numbers beside it. @param {number} share @param {string} [kind] */
export const bar = (share, kind) => h("span.bar", { class: kind, "--share": clamp(share, 0, 1) });

/** A drawing on a grid of 24. @param {string | undefined} d */
export const icon = (d) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d }));

/** @param {string} label @param {Child} control */
const field = (label, control) => h("label.field", { key: label }, el("span", label), control);

/**
 * @param {string} label @param {[value: any, text: string][]} choices @param {unknown} chosen
 * @param {(value: any) => void} choose
 */
export function select(label, choices, chosen, choose) {
  const found = choices.findIndex(([each]) => each === chosen);
  const value = String(Math.max(0, found));
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => choose(choices[target.selectedIndex][0]);
  const options = choices.map(([, text], index) => h("option", { value: String(index) }, text));
  return field(label, h("select", { value, onchange }, options));
}

/**
 * @param {string} tag
 * @param {(fields: Record<string, string>, event: SubmitEvent) => unknown} submit
 * @param {Child[]} children
 */
export function form(tag, submit, ...children) {
  /** @param {SubmitEvent & { target: HTMLFormElement }} event */
  const onsubmit = (event) => {
    event.preventDefault();
    const fields = [...new FormData(event.target, event.submitter)];
    submit(Object.fromEntries(fields.map(([name, value]) => [name, String(value)])), event);
  };
  return h(tag, { onsubmit }, children);
}

/** @param {string} label @param {Record<string, any>} props */
export const input = (label, props) => field(label, h("input", props));

/** @param {string} heading @param {Child[]} children */
export const panel = (heading, ...children) =>
  h("section.panel", { key: heading }, el("h2", heading), children);

/** A part that starts folded away. @param {string} summary @param {Child[]} children */
export const aside = (summary, ...children) =>
  h("details.aside", { key: summary }, el("summary", summary), children);

/** @param {"th" | "td"} tag @param {Child[]} cells */
export const tableRow = (tag, cells) => el("tr", ...cells.map((cell) => el(tag, cell)));

/**
 * The newest line comes first, so that the list needs no scrolling.
 * @param {{ text: string, tone?: string | null, continues?: boolean }[][]} turns Each turn's sentences.
 */
export function log(turns, label = "Log") {
  /** @type {Child[][]} */
  const lines = [];
  for (const sentences of turns)
    sentences.forEach(({ text, tone, continues }, index) => {
      if (!continues || index === 0) lines.unshift([]);
      lines[0].push(lines[0].length > 0 && " ", h("span", { class: tone }, text));
    });
  const items = lines.map((line) => el("li", line));
  return h("ol.log", { "aria-label": label, tabindex: 0 }, items);
}

/** Unlike `file.text()`, it follows a byte order mark, as on UTF-16. @param {Blob} file @returns {Promise<string>} */
export function textOf(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });
}
