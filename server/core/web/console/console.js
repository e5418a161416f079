// The console of hosts and moderators. It has a section for each thing that they look after.

import { checkLogin, errorScreen, header, isStaff, link, poll } from "../app.js";
import { el, h } from "../dom.js";
import { title } from "../words.js";
import { oneAccount } from "./account.js";
import { accounts } from "./accounts.js";
import { audit } from "./audit.js";
import { invitations } from "./invitations.js";
import { matches } from "./matches.js";
import { overview } from "./overview.js";
import { reports } from "./reports.js";
import { webhooks } from "./webhooks.js";
/** @import { Screen } from "../app.js" */

const SECTIONS = { overview, matches, accounts, reports, invitations, webhooks, audit };
const POLL_MS = 3000;

await new Promise((settle) => {
  const href = new URL("console.css", import.meta.url);
  const props = { rel: "stylesheet", href, onload: settle, onerror: settle };
  document.head.append(Object.assign(document.createElement("link"), props));
});

/** @param {URLSearchParams} query @returns {Promise<Screen>} */
export async function openConsole(query) {
  // The role may have been given since the page was loaded.
  await checkLogin();
  if (!isStaff())
    return errorScreen("The console is for accounts that are marked as a host or a moderator.");
  const all = Object.entries(SECTIONS);
  const [name, open] = all.find(([each]) => each === query.get("console")) ?? all[0];
  const id = query.get("account");
  const section = id ? oneAccount(id) : open();
  await section.load();
  const tabs = all.map(([each]) =>
    link(`?console=${each}`, title(each), {
      class: "button",
      "aria-current": each === name ? "page" : undefined,
    }),
  );
  return {
    title: () => `${title(name)} · Console · Turnpike`,
    render: () => [
      header(el("h1", "Console")),
      el("main.console", h("nav.row", { "aria-label": "Sections" }, tabs), section.render()),
    ],
    close: poll(section.load, POLL_MS),
  };
}
