// Word of the player's matches while the lobby is open, even in a tab that is out of sight.

import { client, tell, update } from "../app.js";
import { button } from "../widgets.js";
import { title } from "../words.js";

const RETRY_MS = 2000;
/** @type {Record<string, string | undefined>} */
const WORDS = { started: "has started", turn: "is waiting for you", over: "is over" };

/** Browsers have notifications only on https and on localhost. */
const permission = () => (isSecureContext ? window.Notification?.permission : undefined);

export const notifyButton = () =>
  permission() === "default" &&
  button("Notify me of my turns", () => Notification.requestPermission().then(update));

/** @param {{ type: string, match: string, game: string, link: string }} news */
function announce({ type, match, game, link }) {
  const words = WORDS[type] && `Your match of ${title(game)} ${WORDS[type]}.`;
  if (!words) return;
  tell(words);
  if (!document.hasFocus() && permission() === "granted")
    new Notification(words, { tag: match }).onclick = () => location.assign(link);
}

/**
 * `EventSource` cannot send a token. What a stream opens with is on the page already.
 * @param {AbortSignal} signal @param {() => void} changed
 */
async function listen(signal, changed) {
  const headers = { Authorization: `Bearer ${client.token}` };
  const { ok, body } = await fetch(new URL("account/events", client.api), { headers, signal });
  if (!ok || !body) return;
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let [rest, isReady] = ["", false];
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (rest + chunk.value).split("\n\n");
    rest = events.pop() ?? "";
    for (const event of events) {
      const data = event.match(/^data: (.*)/m)?.[1];
      if (data && isReady) announce(JSON.parse(data));
      isReady ||= /^event: ready/m.test(event);
    }
    if (events.some((event) => !event.startsWith(":"))) changed();
  }
}

/** Gives the function that stops it. @param {() => void} changed */
export function followNews(changed) {
  const stopping = new AbortController();
  void (async () => {
    while (!stopping.signal.aborted) {
      // The lobby's own requests tell of a server that is away.
      if (client.token) await listen(stopping.signal, changed).catch(() => {});
      await new Promise((wake) => setTimeout(wake, RETRY_MS));
    }
  })();
  return () => stopping.abort();
}
