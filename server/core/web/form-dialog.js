// A question that is answered by filling in a form.

import { el, h, patch } from "./dom.js";
import { openDialog } from "./input.js";
import { button, form } from "./widgets.js";
/** @import { Child } from "./dom.js" */

/**
 * @param {Child} question @param {string} yes The label of the button that agrees.
 * @param {Child[]} fields
 * @returns {Promise<Record<string, string> | undefined>} Nothing, if it was cancelled.
 */
export async function askWithForm(question, yes, ...fields) {
  if (openDialog()) return undefined;
  const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: yes });
  /** @type {Record<string, string> | undefined} */
  let answer;
  /** @param {Record<string, string>} values */
  const submit = (values) => ((answer = values), dialog.close());
  const no = button("Cancel", () => dialog.close());
  const buttons = el("div.row", no, el("button.primary", yes));
  patch(dialog, [form("form.stack", submit, el("p", question), fields, buttons)]);
  document.body.appendChild(dialog).showModal();
  await new Promise((closed) => (dialog.onclose = closed));
  dialog.remove();
  return answer;
}

/** A list whose choice is a field of the form. @param {string} label @param {string} name @param {[value: string | number, text: string][]} choices */
export function choiceField(label, name, choices) {
  const options = choices.map(([value, text]) => h("option", { value: String(value) }, text));
  return el("label.field", el("span", label), h("select", { name }, options));
}
