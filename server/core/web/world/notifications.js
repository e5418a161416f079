// Notifies the player of their matches while the lobby is open, even in a hidden tab.

import { client, notify, update } from "../app.js";
import { button } from "../widgets.js";
import { title } from "../words.js";

const RETRY_MS = 2000;
const PING_EVERY_MS = 15_000;
/** @type {Record<string, string | undefined>} */
const WORDS = {
  started: "has started",
  turn: "is waiting for you",
  over: "is over",
  rematch: "has a rematch, with a seat for you",
};

/** Browsers have notifications only on https and on localhost. */
const permission = () => (isSecureContext ? window.Notification?.permission : undefined);

export const notifyButton = () =>
  permission() === "default" &&
  button("Notify me of my turns", () => Notification.requestPermission().then(update));

/** @param {import("../protocol.js").News} news */
function announce({ type, match, game, link }) {
  const words = WORDS[type] && `Your match of ${title(game)} ${WORDS[type]}.`;
  if (!words) return;
  notify(words);
  if (!document.hasFocus() && permission() === "granted")
    new Notification(words, { tag: match }).onclick = () => location.assign(link);
}

/** Returns the function that stops it. @param {() => void} changed */
export function followNews(changed) {
  /** @type {WebSocket | undefined} */
  let socket;
  /** Unset until the first batch, which the lobby already shows and so is not announced. @type {string | undefined} */
  let position;
  /** Each new socket repeats every turn that is waiting, so remember what was announced. @type {Set<string>} */
  const seen = new Set();
  let timer = 0;

  /** @param {number} ms @param {() => void} action */
  function setTimer(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function stop() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  // It retries in silence, as the lobby's own requests report a server that is down.
  function retry() {
    stop();
    setTimer(RETRY_MS, open);
  }

  /** @param {MessageEvent<string>} event */
  function receive({ data }) {
    setTimer(PING_EVERY_MS, () => {
      socket?.send(JSON.stringify({ type: "ping" }));
      setTimer(PING_EVERY_MS, retry);
    });
    const message = JSON.parse(data);
    if (message.type !== "news") return;
    for (const news of message.news) {
      const key = [news.match, news.type, news.turn].join();
      if (position && !seen.has(key)) announce(news);
      seen.add(key);
    }
    position = message.position;
    changed();
  }

  function open() {
    if (!client.token) return retry();
    socket = new WebSocket(new URL("account/ws", client.api).href.replace("http", "ws"));
    socket.onopen = () =>
      socket?.send(JSON.stringify({ type: "hello", token: client.token, position }));
    socket.onmessage = receive;
    socket.onclose = retry;
    setTimer(PING_EVERY_MS, retry);
  }

  open();
  return stop;
}
