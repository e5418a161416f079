// Each server's load, who is connected, announcements, and draining.

import { client, notify } from "../app.js";
import { el, h } from "../dom.js";
import { askWithForm, choiceField } from "../form-dialog.js";
import { input, panel } from "../widgets.js";
import { counted, dateTime } from "../words.js";
import { chart } from "./chart.js";
import { DAY_MS, HOUR_MS, MINUTE_MS, accountLink, actionsOf, isHost } from "./parts.js";
/** @import { HostAnnouncement, HostStatus, ServerHistory } from "../protocol.js" */

/** @type {[number, string][]} */
const DURATIONS = [
  [15 * MINUTE_MS, "15 minutes"],
  [HOUR_MS, "An hour"],
  [DAY_MS, "A day"],
];

async function announce() {
  const answer = await askWithForm(
    "Every screen will show this, marked as the host's.",
    "Announce",
    input("Text", { name: "text", required: true, maxlength: 500, autocomplete: "off" }),
    choiceField("For", "ms", DURATIONS),
  );
  if (!answer) return;
  await client.call("POST", "host/announcement", { text: answer.text, duration_ms: +answer.ms });
}

/** @param {string | undefined} server Without one, it drains them all. */
async function drain(server) {
  const answer = await askWithForm(
    `${server ?? "The server"} will take no new matches until it is restarted or undrained.`,
    "Drain",
    input("What to announce", { name: "message", maxlength: 500, autocomplete: "off" }),
  );
  if (!answer) return;
  await client.call("POST", "host/drain", { server, message: answer.message.trim() || undefined });
  notify("It is draining.");
}

/** @returns {import("./parts.js").Section} */
export function overview() {
  /** @type {HostStatus} */
  let status;
  /** @type {HostAnnouncement | null | undefined} */
  let announcement;
  async function load() {
    [status, { announcement }] = await Promise.all([
      client.call("GET", "host/status"),
      client.call("GET", "announcement"),
    ]);
  }
  const action = actionsOf(load);

  /** @param {ServerHistory} history */
  function serverPanel({ name, is_up, samples }) {
    const last = samples.at(-1);
    const server = status.servers.filter((each) => each.is_up).length > 1 ? name : undefined;
    /** @param {"matches" | "sockets" | "turns" | "late_turns" | "errors"} key */
    const series = (key) => samples.map((sample) => sample[key]);
    const state = !is_up ? "Down" : last?.is_draining ? "Draining" : "Up";
    return panel(
      `Server ${name}`,
      el(
        "div.row",
        h("strong", { class: state === "Up" ? "good" : "bad" }, state),
        el("span.quiet", `Since ${dateTime(samples[0].at_ms)}, in steps of 10 s.`),
        isHost() && state === "Up" && action("Drain", () => drain(server)),
        isHost() &&
          last?.is_draining &&
          action("Undrain", () => client.call("POST", "host/undrain", { server })),
      ),
      is_up &&
        last?.config_problem &&
        el("p.bad", "It keeps its earlier config, as the new one is wrong: ", last.config_problem),
      el(
        "div.charts",
        chart("Matches", series("matches")),
        chart("Sockets", series("sockets")),
        chart("Turns", series("turns")),
        chart("Late turns", series("late_turns"), true),
        chart("Errors", series("errors"), true),
      ),
    );
  }

  function announcementPanel() {
    const withdraw = () => client.call("DELETE", "host/announcement");
    return panel(
      "Announcement",
      announcement
        ? el("p", el("bdi", announcement.text), ` (until ${dateTime(announcement.until_ms)})`)
        : el("p.quiet", "There is none."),
      el("div.row", action("Announce", announce), announcement && action("Withdraw", withdraw)),
    );
  }

  function onlinePanel() {
    const { count, players } = status.online;
    const items = players.map(({ account, name, in_match }) =>
      el("li", accountLink(account, name), in_match && el("span.quiet", " in a match")),
    );
    return panel(
      "Connected",
      el("p.quiet", counted(count, "player"), count > players.length && ", of whom these:"),
      el("ul.row", items),
    );
  }

  return {
    load,
    render: () => [
      status.servers.map(serverPanel),
      el("div.columns", announcementPanel(), onlinePanel()),
    ],
  };
}
