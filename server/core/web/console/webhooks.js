// The deliveries of webhooks that are failing.

import { client } from "../app.js";
import { el } from "../dom.js";
import { panel } from "../widgets.js";
import { dateTime, timeLeft } from "../words.js";
import { dataTable } from "../world/tables.js";
import { actionsOf, isHost, matchLink } from "./parts.js";
/** @import { FailedWebhook, FailedWebhooks } from "../protocol.js" */

const HEADINGS = ["Webhook", "Event", "Error", "Tries", "Next try"];

/** @param {FailedWebhook} delivery */
const row = ({ webhook, event, match, queued_ms, tries, error, next_try_ms }) => [
  el("bdi", webhook),
  [`${event} of `, matchLink(match), el("div.quiet", dateTime(queued_ms))],
  el("bdi", error),
  tries,
  next_try_ms ? `in ${timeLeft(next_try_ms - client.now())}` : "Given up",
];

/** @returns {import("./parts.js").Section} */
export function webhooks() {
  /** @type {FailedWebhooks} */
  let failed;
  const load = async () => void (failed = await client.call("GET", "host/webhooks"));
  const retry = () => client.call("POST", "host/webhooks/retry");
  const render = ({ count, deliveries } = failed) =>
    panel(
      "Failed webhooks",
      count > deliveries.length && el("p.quiet", `These are the newest of ${count}.`),
      dataTable(HEADINGS, deliveries.map(row), "None is failing."),
      count > 0 && isHost() && el("div.row", actionsOf(load)("Try them all again", retry)),
    );
  return { load, render };
}
