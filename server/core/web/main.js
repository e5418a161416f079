// The router: it opens the screen that the page's address names.

import {
  runAction,
  banNotice,
  checkLogin,
  client,
  ensureLogin,
  errorScreen,
  inWords,
  loginOptions,
  refresh,
  root,
  setSharedParts,
  show,
} from "./app.js";
import { loadGame, loadGameForAMatch } from "./games.js";
import { accountScreen } from "./lobby/account.js";
import { lobby } from "./lobby/lobby.js";
import { leftOffAt, markSeen } from "./match/bookmark.js";
import { liveMatch } from "./match/live.js";
import { announcementBar, followAnnouncements } from "./world/announcement.js";
import { followNews, newsNotice } from "./world/news.js";
/** @import { Screen } from "./app.js" */
/** @import { Match } from "./turnpike.js" */

// A first race needs none of these, so they are fetched when they are used.
const replays = () => Promise.all([import("./match/replay.js"), import("./match/recording.js")]);
const queue = async (/** @type {string} */ game) => (await import("./world/queue.js")).queue(game);
const ranks = async (/** @type {string} */ game) => (await import("./world/ranks.js")).ranks(game);
const player = async (/** @type {string} */ who) => (await import("./world/ranks.js")).player(who);

/** @returns {Promise<Screen>} */
async function screenHere() {
  const returned = new URLSearchParams(location.search).get("login");
  if (returned) await (await import("./lobby/outside-login.js")).finish(returned);
  const query = new URLSearchParams(location.search);
  const [, code] = location.pathname.slice(root.pathname.length).match(/^m\/([^/]+)/) ?? [];
  const isLockedOut = loginOptions.signups !== "open" && (!client.token || banNotice);
  if (isLockedOut) return (await import("./lobby/members-only.js")).membersOnly(query);
  if (query.has("console")) return (await import("./console/console.js")).openConsole(query);
  const homeGame = query.get("home");
  if (homeGame) {
    const { home } = await loadGame(homeGame);
    if (!home) throw new Error(`This page has no screen for a home in ${homeGame}.`);
    await ensureLogin();
    return home.open(await client.call("GET", `games/${homeGame}/home`));
  }
  for (const [name, open] of Object.entries({ queue, ranks, player })) {
    const subject = query.get(name);
    if (subject) return open(subject);
  }
  if (!code) return query.has("account") ? accountScreen() : lobby();
  /** @type {Match} */
  const match = await client.call("GET", `matches/${code}`);
  const game = await loadGameForAMatch(match.game);
  const wantsReplay = query.has("turn") || query.has("replay");
  const seen = wantsReplay || query.has("watch") ? undefined : await leftOffAt(match);
  const wantsResult = query.has("result") || history.state?.isLive;
  const isReplay = match.turn > 0 && (wantsReplay || (match.status === "over" && !wantsResult));
  if (!isReplay && seen === undefined) {
    const waiting = match.status === "open" ? await import("./match/waiting.js") : undefined;
    return liveMatch(game, match, query.has("watch"), waiting?.waitingRoom);
  }
  const [[{ replay }, { readReplay }], response] = await Promise.all([
    replays(),
    client.request("GET", `matches/${code}/replay`),
  ]);
  const recording = readReplay(await response.text());
  if (seen === undefined)
    return replay(game, recording, { turn: Number(query.get("turn")), isLinked: true });
  const onCaughtUp = () =>
    runAction(async () => {
      await markSeen(match, recording.turns.length);
      history.replaceState({ isLive: true }, "");
      refresh();
    });
  return replay(game, recording, { turn: seen + 1, isLinked: false, onCaughtUp });
}

/** A page that is younger than this is taken to be the server's present one. */
const FRESH_FOR_MS = 60_000;

/** Modules that are imported after an upgrade may not fit those that are loaded already. */
async function hasBeenUpgraded() {
  if (performance.now() < FRESH_FOR_MS) return false;
  const options = /** @type {const} */ ({ method: "HEAD", cache: "no-store" });
  const response = await fetch(import.meta.url, options).catch(() => null);
  return response?.headers.get("Cache-Control") === "no-cache";
}

let visits = 0;
/** @type {(() => void)[]} */
let stops = [];

async function route() {
  const visit = ++visits;
  if (await hasBeenUpgraded()) return location.reload();
  const screen = await screenHere().catch((error) => errorScreen(inWords(error)));
  if (visit !== visits) return screen.close?.();
  show(screen);
  stops.forEach((stop) => stop());
  stops = screen.hearsNews ? [] : [followNews(screen.onNews), followAnnouncements()];
}

addEventListener("popstate", route);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  void runAction(async () => (await replays())[0].replayFile(file));
});

setSharedParts(announcementBar, newsNotice);
// If the server cannot be reached, the screen's own requests say so.
const [options] = await Promise.all([client.call("GET", "logins").catch(() => {}), checkLogin()]);
Object.assign(loginOptions, options);
await route();
