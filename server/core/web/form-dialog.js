// A question that is answered by filling in a form.

import { el, h } from "./dom.js";
import { showDialog } from "./input.js";
import { button, form } from "./widgets.js";
/** @import { Child } from "./dom.js" */

/**
 * @param {Child} question @param {string} yes The label of the button that agrees.
 * @param {Child[]} fields
 * @returns {Promise<Record<string, string> | undefined>} Nothing, if it was cancelled.
 */
export const askWithForm = (question, yes, ...fields) =>
  showDialog(yes, (answer) => {
    const no = button("Cancel", () => answer());
    const buttons = el("div.row", no, el("button.primary", yes));
    return [form("form.stack", answer, el("p", question), fields, buttons)];
  });

/** A list whose choice is a field of the form. @param {string} label @param {string} name @param {[value: string | number, text: string][]} choices */
export function choiceField(label, name, choices) {
  const options = choices.map(([value, text]) => h("option", { value: String(value) }, text));
  return el("label.field", el("span", label), h("select", { name }, options));
}
