// A live match: the connection, the waiting room, chat, the turn's clock and the result, around the
// game's own screen.

import { account, runAction, client, go, header, link, redirect, notify, update } from "../app.js";
import { el, h } from "../dom.js";
import { Client } from "../turnpike.js";
import { button } from "../widgets.js";
import { dotted, timeLeft, title } from "../words.js";
import { ratingText } from "../world/ranks.js";
import { markSeen } from "./bookmark.js";
import { chatBox } from "./chat.js";
import { entryFor, keepEntry } from "./entry.js";
import { keysHelp } from "./parts.js";
import { Playback } from "./playback.js";
import { waitingRoom } from "./waiting.js";
/** @import { Screen } from "../app.js" */
/** @import { Game, GameScreen, MatchContext } from "../games.js" */
/** @import { Match, Message } from "../turnpike.js" */
/** @import { History, LineOver } from "../protocol.js" */

/** Enough for a screen to show its log and recent past after a reload. */
const PAST_TURNS = 8;
/** A viewer who is further behind than this skips ahead. */
const BACKLOG_MAX = 4;
const HURRY_MS = 5000;

/** @param {Game} game @param {Match} opened @param {boolean} onlyWatches @returns {Screen} */
export function liveMatch(game, opened, onlyWatches) {
  const chat = chatBox(opened.id);
  const room = waitingRoom(game, opened, () => connection.close());
  const playback = new Playback(/** @type {unknown} */ (undefined), [], game.turnSeconds);
  const after = Math.max(0, opened.turn - 1 - PAST_TURNS);
  const connection = (onlyWatches ? new Client() : client).follow(opened.id, {
    hear: onMessage,
    linked: update,
    after,
  });
  /** @type {MatchContext} */
  const context = { match: opened, scene: null, playback, seat: null, waiting: [], connection };
  /** @type {GameScreen | undefined} */
  let screen;
  /** @type {LineOver | undefined} */
  let over;
  /** Unlike `context.seat`, this is kept after resigning and after the end. @type {number | null} */
  let seat = null;
  /** @type {number | null} */
  let deadlineMs = null;
  /** @type {number | null} */
  let resignationId = null;
  let [lastError, clockShown, ratingChange, isResultShown] = ["", "", "", true];
  let [isAway, isHeldUp] = [false, false];
  const resignedKey = `turnpike resigned ${opened.id} ${client.token?.slice(-6)}`;

  // A reload after the end comes back to the result, and not to the replay.
  history.replaceState({ isLive: true }, "");

  /** @param {unknown} view */
  function showView(view) {
    // Missed turns came without their views, and would play against an old one.
    if (playback.turns.length > 1 && playback.turns.at(-2)?.view === undefined)
      playback.seek(Infinity);
    playback.setLatestView(view);
    if (screen) return;
    playback.first ??= view;
    playback.seek(Infinity);
    screen = game.screen(context);
  }

  /** @param {Message} message */
  function onMessage(message) {
    if (["welcome", "match", "prompt", "over"].includes(message.type)) isHeldUp = false;
    switch (message.type) {
      case "welcome":
      case "match":
        [context.match, seat] = [message.match, message.seat];
        followMove();
        // In play, `match` follows a gap in which lines may have been missed.
        if (message.type === "welcome" || screen) void chat.loadLog();
        break;
      case "scene":
        context.scene ??= message.scene;
        break;
      case "prompt":
        context.waiting = message.waiting;
        deadlineMs = message.ms_left === null ? null : performance.now() + message.ms_left;
        isAway = message.away?.includes(seat ?? -1) ?? false;
        // A failure is harmless: the player would be shown some turns again.
        if (seat !== null && !document.hidden)
          markSeen(context.match, message.turn - 1).catch(() => {});
        break;
      case "waiting":
        context.waiting = message.waiting;
        break;
      case "resigned":
        if (message.seat !== seat)
          notify(`${context.match.seats[message.seat].name} has resigned.`);
        break;
      case "resolved":
        [context.waiting, deadlineMs] = [[], null];
        playback.turns.push(message);
        break;
      case "over":
        [over, context.match.status, context.waiting, deadlineMs] = [message, "over", [], null];
        if (seat !== null) loadRatingChange().then(update, (error) => notify(error.message));
        break;
      case "accepted":
        isAway = false;
        if (message.id === resignationId) sessionStorage.setItem(resignedKey, "yes");
        break;
      case "chat":
        chat.add([message]);
        break;
      case "error":
        lastError = message.message;
        if (message.code === "unavailable" && !message.id) [isHeldUp, deadlineMs] = [true, null];
        // What is sent as a turn closes is no fault of the player's.
        if (!["stale_turn", "unavailable", "replaced"].includes(message.code))
          notify(message.message);
    }
    context.seat = over || sessionStorage.getItem(resignedKey) ? null : seat;
    if (message.type === "prompt" || (message.type === "over" && message.view !== null))
      showView(message.view);
    screen?.onMessage(message);
    update();
  }

  /** An event's heats are evened out as it starts, which may move the player to another match. */
  function followMove() {
    const heat = context.match.moved?.[account()?.id ?? ""];
    if (heat && !onlyWatches) redirect(`m/${heat}`);
  }

  async function loadRatingChange() {
    /** @type {History} */
    const { results } = await client.call("GET", "history");
    const played = results.filter((each) => each.match === opened.id);
    ratingChange = played.map(ratingText).join("");
  }

  const resign = () => (resignationId = connection.submit({ type: "resign" }));

  const rematch = () =>
    runAction(async () => {
      const next = await client.call("POST", `matches/${opened.id}/rematch`);
      const entry = entryFor(opened.id);
      keepEntry(next.id, entry);
      if (next.status === "open" && seat !== null && !game.hasStakes)
        await client.call("POST", `matches/${next.id}/seats`, { entry });
      go(`m/${next.code}`);
    });

  function clock() {
    if (screen?.isOnClock?.()) return "Live";
    if (opened.event && context.match.status === "open")
      return `Starts in ${timeLeft(opened.event.starts_ms - client.now())}`;
    const left =
      deadlineMs !== null && connection.link === "up" && timeLeft(deadlineMs - performance.now());
    if (context.seat === null && screen && !over)
      return dotted(seat === null ? "Watching" : "Resigned", left);
    return left ? `${left} left` : "";
  }

  function trouble() {
    if (connection.link === "lost") return "Connection lost. Reconnecting…";
    if (isHeldUp && connection.link === "up")
      return "The server is held up. Play resumes by itself.";
    if (isAway && !over && connection.link === "up")
      return [
        "A bot is standing in for you. ",
        button("Take over", () => connection.send({ type: "back" })),
      ];
    if (connection.link !== "ended" || !lastError) return null;
    const here = `m/${opened.code}`;
    return [lastError, " ", link(here, "Play here"), " or ", link(`${here}?watch`, "watch")];
  }

  /** @param {LineOver} over */
  function result(over) {
    const rematchId = context.match.rematch;
    return h(
      "section.panel.result",
      { role: "status" },
      screen ? screen.result(over) : el("h2", over.ending),
      ratingChange && el("p.name", ratingChange),
      el(
        "div.row",
        seat !== null || context.match.creator === account()?.id
          ? button(rematchId ? "Join the rematch" : "Rematch", rematch)
          : rematchId && link(`m/${rematchId}`, "To the rematch", { class: "button" }),
        seat !== null &&
          game.home &&
          link(`?home=${game.name}`, game.home.name, { class: "button" }),
        screen && link(`m/${opened.code}`, "Replay", { class: "button" }),
        link("./", "Lobby", { class: "button" }),
        screen && button("Close", () => (isResultShown = false)),
      ),
    );
  }

  function render() {
    const isLate =
      deadlineMs !== null && deadlineMs - performance.now() < HURRY_MS && !screen?.isOnClock?.();
    const { summary } = opened;
    const banner = trouble();
    const isWaitingRoom = context.match.status === "open" && !over;
    const canResign = screen && context.seat !== null;
    const canRewind = seat === null && !over && playback.turns.length > 0;
    const lastTurn = `m/${opened.code}?turn=${playback.turns.at(-1)?.turn}`;
    return el(
      "div.match",
      header(
        el("h1", screen?.headline() ?? `${title(game.name)}${summary && ` · ${summary}`}`),
        h("span.badge.end", { class: isLate && "late" }, clockShown),
        screen && keysHelp(game.keys),
        chat.render(connection, Boolean(client.token) && !onlyWatches),
        !isResultShown && button("Result", () => (isResultShown = true)),
        canRewind && link(lastTurn, "Rewind", { class: "button" }),
        canResign && button("Resign", () => confirm(game.resignQuestion) && resign()),
      ),
      banner && h("p.banner", { role: "alert" }, banner),
      isWaitingRoom
        ? room(context.match, seat)
        : el(
            "main.game-screen",
            over && playback.isAtTheEnd && isResultShown && result(over),
            screen?.render(),
          ),
      chat.popup(),
    );
  }

  return {
    render,
    title() {
      const isAwaited = context.seat !== null && context.waiting.includes(context.seat);
      return `${isAwaited ? "● Your turn · " : ""}${title(game.name)} ${opened.code} · Turnpike`;
    },
    frame(seconds) {
      const backlog = playback.turns.length - playback.position;
      if (backlog > BACKLOG_MAX) playback.seek(playback.turns.length - 1);
      const hasMoved = playback.play(seconds * Math.max(1, backlog));
      const [shown, isRedrawn] = [clockShown, screen?.frame?.(seconds) ?? hasMoved];
      clockShown = clock();
      if (isRedrawn || shown !== clockShown || (hasMoved && playback.isAtTheEnd)) update();
    },
    key(press) {
      if (press.key !== "Escape" || !over) return screen?.key(press) ?? false;
      isResultShown = !isResultShown;
      return true;
    },
    close() {
      // The screen first, as it may have a draft to send.
      screen?.close?.();
      connection.close();
    },
  };
}
