// Word of the player's matches while the lobby is open, even in a tab that is out of sight.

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

/** @param {{ type: string, match: string, game: string, link: string }} news */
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
  /** Without one, what the socket opens with is on the page already. @type {string | undefined} */
  let position;
  /** Each new socket tells again of every turn that is waiting. @type {Set<string>} */
  const told = new Set();
  let timer = 0;

  /** @param {number} ms @param {() => void} action */
  function later(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function stop() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  // The lobby's own requests tell of a server that is away.
  function retry() {
    stop();
    later(RETRY_MS, open);
  }

  /** @param {MessageEvent<string>} event */
  function receive({ data }) {
    later(PING_EVERY_MS, () => {
      socket?.send(JSON.stringify({ type: "ping" }));
      later(PING_EVERY_MS, retry);
    });
    const message = JSON.parse(data);
    if (message.type !== "news") return;
    for (const news of message.news) {
      const key = [news.match, news.type, news.turn].join();
      if (position && !told.has(key)) announce(news);
      told.add(key);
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
    later(PING_EVERY_MS, retry);
  }

  open();
  return stop;
}
