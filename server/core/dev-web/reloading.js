// Watches the server for saved scripts and for errors, and shows the errors.

import { client, inWords, redirect, update } from "../app.js";
import { el, h } from "../dom.js";
import { aside, button } from "../widgets.js";
/** @import { Session } from "./session.js" */

/** @typedef {{ number: number, is_an_error: boolean, text: string }} Line */

const POLL_MS = 100;
const ERRORS_SHOWN = 3;

/** @type {{ generation: number, problems: string[], log: Line[] }} */
let status = await client.call("GET", "dev/status");
/** Errors up to this line have been dismissed, or came from an older script. */
let clearedUpTo = 0;
/** Why the last reload failed or stopped short. @type {string | null} */
let notice = null;
/** The match whose orders a copy had only some of, so that mending the script brings the rest back. @type {{ original: string, copy: string, turns?: number } | undefined} */
let shortened;

function clear() {
  [clearedUpTo, notice] = [status.log.at(-1)?.number ?? 0, null];
}

addEventListener("message", ({ origin, data }) => {
  if (origin === location.origin && data?.failure) notice = data.failure;
  update();
});

/** @param {Session} session */
async function reload({ match, turns }) {
  const isUnplayed = shortened?.copy === match.code && shortened.turns === turns.length;
  const original = (isUnplayed && shortened?.original) || match.code;
  const { code, stopped, turn } = await client.call("POST", `dev/matches/${original}/reloads`);
  [notice, shortened] = [stopped, stopped ? { original, copy: code, turns: turn + 1 } : undefined];
  redirect(`dev?match=${code}`);
}

/** Never returns. @param {() => Session | undefined} openSession @param {() => void} retry For when no match is open. */
export async function keepReloading(openSession, retry) {
  for (;;) {
    await new Promise((wake) => setTimeout(wake, POLL_MS));
    const stopped = { ...status, problems: ["The server has stopped."] };
    const next = await client.call("GET", "dev/status").catch(() => stopped);
    if (JSON.stringify(next) === JSON.stringify(status)) continue;
    const [hasChanged, session] = [next.generation !== status.generation, openSession()];
    status = next;
    if (hasChanged) clear();
    if (hasChanged && session) await reload(session).catch((error) => (notice = inWords(error)));
    else if (hasChanged) retry();
    update();
  }
}

export function messages() {
  const fresh = status.log.filter(({ number, is_an_error }) => is_an_error && number > clearedUpTo);
  const errors = new Set([notice ?? [], fresh.slice(-ERRORS_SHOWN).map(({ text }) => text)].flat());
  const logged = status.log.filter((line) => !line.is_an_error).map(({ text }) => text);
  return el(
    "div.messages",
    [...status.problems, ...errors].map((text) => h("p.error", { role: "alert" }, text)),
    errors.size > 0 && button("Dismiss", clear),
    logged.length > 0 && aside("What the script has logged", el("pre", logged.join("\n"))),
  );
}
