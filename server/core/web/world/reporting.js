// Reporting a line or a name to the moderators, and a moderator's deletion of a line.

import { client, notify } from "../app.js";
import { el } from "../dom.js";
import { askWithForm } from "../form-dialog.js";
import { ask } from "../input.js";
import { input } from "../widgets.js";
/** @import { Child } from "../dom.js" */
/** @import { Chat, NewReport } from "../protocol.js" */

/** @param {Child} question @param {NewReport} subject */
async function send(question, subject) {
  const field = input("Why, if you like", { name: "reason", maxlength: 200, autocomplete: "off" });
  const answer = await askWithForm(question, "Report", field);
  if (!answer) return;
  await client.call("POST", "reports", { ...subject, reason: answer.reason.trim() || undefined });
  notify("The moderators have your report.");
}

/** @param {Chat} chat */
export const reportLine = ({ name, text, line }) =>
  send(["Report this line of ", el("bdi", name), "? “", el("bdi", text), "”"], { line });

/** @param {string} name */
export const reportName = (name) => send(["Report the name ", el("bdi", name), "?"], { name });

/** @param {Pick<Chat, "name" | "text" | "line">} chat */
export async function deleteLine({ name, text, line }) {
  if (!(await ask(`Delete this line of ${name} for everyone? “${text}”`, "Delete"))) return;
  await client.call("DELETE", `host/chat/${line}`);
  notify("The line is deleted.");
}
