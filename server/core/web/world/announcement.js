// The host's message to every player, above every screen.

import { client, loginOptions, poll, update } from "../app.js";
import { el, h } from "../dom.js";
import { inTab } from "../storage.js";
import { button } from "../widgets.js";
/** @import { HostAnnouncement } from "../protocol.js" */

const POLL_MS = 5000;
const DISMISSED = "turnpike announcement dismissed";

/** @type {HostAnnouncement | null | undefined} */
let current;
let endTimer = 0;

/** @param {HostAnnouncement | null | undefined} announcement */
export function setAnnouncement(announcement) {
  current = announcement;
  clearTimeout(endTimer);
  if (current) endTimer = setTimeout(update, current.until_ms - client.now() + 1);
}

/** For a screen that has no match's socket to bring it. It returns the function that stops it. */
export const followAnnouncements = () =>
  poll(async () => {
    if (!client.token && loginOptions.signups !== "open") return;
    // It stays up while the server is down, as it may be what explains that.
    const kept = () => ({ announcement: current });
    setAnnouncement((await client.call("GET", "announcement").catch(kept)).announcement);
  }, POLL_MS);

export function announcementBar() {
  if (!current || current.until_ms < client.now() || current.id === inTab.getItem(DISMISSED))
    return null;
  const { id, text } = current;
  return h(
    "p.announcement",
    { role: "alert", key: id },
    el("span", el("strong", "From the host: "), el("bdi", text)),
    button("×", () => inTab.setItem(DISMISSED, id), { "aria-label": "Dismiss the announcement" }),
  );
}
