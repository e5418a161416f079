// Tells the player of their other matches, on every screen and even in a hidden tab.

import { client, link, report, update } from "../app.js";
import { el, h } from "../dom.js";
import { awaitsYou } from "../match/parts.js";
import { inTab } from "../storage.js";
import { Failure } from "../turnpike.js";
import { button } from "../widgets.js";
import { title } from "../words.js";
/** @import { Match, News } from "../protocol.js" */

const RETRY_MS = 2000;
const PING_EVERY_MS = 15_000;
const RECHECK_MS = 5000;
/** Of the turns that were waiting before a screen opened, only those that end this soon are announced. */
const URGENT_MS = 600_000;
/** A dismissed match's later turns are not announced for this long. */
const DISMISSED_MS = 300_000;
/** What has happened, the link's label, and its query. @type {Record<string, string[] | undefined>} */
const WORDS = {
  started: ["has started", "Play", ""],
  turn: ["is waiting for you", "Play", ""],
  over: ["is over", "See the result", "?result"],
  rematch: ["has a rematch, with a seat for you", "Join", ""],
  removed: ["goes on without you, as you have been removed", "Watch", "?watch"],
};

/** The newest comes last. @type {News[]} */
let unread = [];
const HEARD = { key: "turnpike news", kept: 100 };
/** A new socket repeats some news, even after a reload. @type {Set<string>} */
const heard = new Set(JSON.parse(inTab.getItem(HEARD.key) ?? "[]"));
/** @type {Map<string, number>} */
const dismissedMs = new Map();
let recheckTimer = 0;
/** Where the last screen's socket left off, and for which login. @type {{ token?: string, position?: string }} */
let leftOff = {};

/** @param {Pick<News, "match" | "type"> & { turn?: number }} news */
const keyOf = ({ match, type, turn }) => [match, type, type === "turn" && turn].join();

/** A match's own screen does this for its start and its end. @param {Parameters<typeof keyOf>[0]} news */
export function markHeard(news) {
  if (heard.has(keyOf(news))) return;
  inTab.setItem(HEARD.key, JSON.stringify([...heard.add(keyOf(news))].slice(-HEARD.kept)));
}

const codeOf = (/** @type {News} */ news) => news.link.split("/").at(-1) ?? "";
const isOnScreen = (/** @type {News} */ news) =>
  [news.match, codeOf(news)].includes(location.pathname.split("/").at(-1) ?? "");
const sentence = (/** @type {News} */ { game, type }) =>
  `Your match of ${title(game)} ${WORDS[type]?.[0]}.`;

/** Browsers have notifications only on https and on localhost. */
const permission = () => (isSecureContext ? window.Notification?.permission : undefined);

export const notifyButton = () =>
  permission() === "default" &&
  button("Notify me of my turns", () => Notification.requestPermission().then(update));

/** @param {News} news */
function announce(news) {
  const isTurn = news.type === "turn";
  const isDismissed = isTurn && Date.now() - (dismissedMs.get(news.match) ?? 0) < DISMISSED_MS;
  const isStart = unread.some((each) => each.match === news.match && each.type === "started");
  if (!WORDS[news.type] || isOnScreen(news) || isDismissed || (isTurn && isStart)) return;
  unread = [...unread.filter((each) => each.match !== news.match), news];
  recheckSoon();
  update();
  if (document.hasFocus() || permission() !== "granted") return;
  try {
    const shown = new Notification(sentence(news), { tag: news.match });
    shown.onclick = () => location.assign(news.link);
  } catch {
    // Chrome for Android has only a service worker's notifications.
  }
}

/** A turn may be played, or a match resigned, on another device. */
function recheckSoon() {
  clearTimeout(recheckTimer);
  recheckTimer = setTimeout(async () => {
    const news = unread.at(-1);
    if (!news) return;
    const isOpen = ["started", "turn", "rematch"].includes(news.type);
    /** @type {Match | false} */
    const match = isOpen && (await client.call("GET", `matches/${news.match}`).catch(() => false));
    if (match && !(news.type === "rematch" ? match.status === "open" : awaitsYou(match)))
      unread = unread.filter((each) => each !== news);
    recheckSoon();
    update();
  }, RECHECK_MS);
}

/**
 * @param {{ news: News[], position: string }} message
 * @param {"all" | "urgent" | "none"} wanted Which of it to announce. A socket's first batch has old news.
 */
export async function hearNews({ news: batch, position }, wanted) {
  leftOff = { token: client.token, position };
  let fresh = batch.filter(
    (news) => (wanted === "urgent" && news.type === "turn") || !heard.has(keyOf(news)),
  );
  batch.forEach(markHeard);
  if (wanted === "none") return;
  if (wanted === "urgent" && fresh.some((news) => news.type === "turn" && !isOnScreen(news))) {
    /** @type {{ matches: Match[] }} */
    const { matches } = await client
      .call("GET", "matches?mine=true&status=running")
      .catch(() => ({ matches: [] }));
    const urgent = matches.filter((it) => (it.deadline_ms ?? Infinity) < client.now() + URGENT_MS);
    fresh = fresh.filter(
      (news) => news.type !== "turn" || urgent.some((it) => it.id === news.match),
    );
  }
  fresh.forEach(announce);
}

export function newsNotice() {
  unread = unread.filter((news) => !isOnScreen(news) && client.token);
  const news = unread.at(-1);
  if (!news) return null;
  const [, label, query] = WORDS[news.type] ?? [];
  const dismiss = () => {
    dismissedMs.set(news.match, Date.now());
    unread.pop();
  };
  return h(
    "p.toast",
    { role: "alert", key: news.match },
    el("span", sentence(news)),
    link(`m/${codeOf(news)}${query}`, label, { class: "button primary" }),
    button("×", dismiss, { "aria-label": "Dismiss" }),
  );
}

/** Opens a socket for the news, and returns the function that stops it. @param {() => void} [changed] */
export function followNews(changed) {
  /** @type {WebSocket | undefined} */
  let socket;
  let [timer, isFirstBatch] = [0, true];

  /** @param {number} ms @param {() => void} action */
  function setTimer(ms, action) {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  }

  function stop() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  // It retries in silence, as the screen's own requests report a server that is down.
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
    if (message.code === "unauthorized") {
      stop();
      void report(new Failure(message.code, message.message, message.banned));
    }
    if (message.type !== "news") return;
    void hearNews(message, !isFirstBatch ? "all" : changed ? "none" : "urgent");
    isFirstBatch = false;
    changed?.();
  }

  function open() {
    if (!client.token) return retry();
    socket = new WebSocket(new URL("account/ws", client.api).href.replace("http", "ws"));
    const position = leftOff.token === client.token ? leftOff.position : undefined;
    socket.onopen = () =>
      socket?.send(JSON.stringify({ type: "hello", token: client.token, position }));
    socket.onmessage = receive;
    socket.onclose = retry;
    setTimer(PING_EVERY_MS, retry);
  }

  open();
  return stop;
}
