// A live match: the connection, the waiting room, chat, the turn's clock and the result, around the
// game's own screen.

import {
  account,
  runAction,
  client,
  go,
  header,
  link,
  redirect,
  notify,
  report,
  update,
} from "../app.js";
import { el, h } from "../dom.js";
import { ask } from "../input.js";
import { takeSeat } from "../lobby/start.js";
import { Failure } from "../turnpike.js";
import { button, clamp } from "../widgets.js";
import { dotted, timeLeft, title } from "../words.js";
import { setAnnouncement } from "../world/announcement.js";
import { hearNews, markHeard } from "../world/news.js";
import { markSeen } from "./bookmark.js";
import { chatBox } from "./chat.js";
import { clocksAfter, clocksRow } from "./clocks.js";
import { matchContext, openScreen } from "./context.js";
import { matchLog } from "./log.js";
import { TOO_LATE, keysHelp } from "./parts.js";
import { Playback } from "./playback.js";
import { ownResult } from "./result.js";
/** @import { Screen } from "../app.js" */
/** @import { Game, GameScreen } from "../games.js" */
/** @import { Match, Message } from "../turnpike.js" */
/** @import { LineOver, SeatClock } from "../protocol.js" */

/** Enough for a screen to show its log and recent past after a reload. */
const PAST_TURNS = 8;
/** A spectator who is further behind than this skips ahead. A player who is awaited plays at most this fast. */
const BACKLOG_MAX = 4;
const HURRY_MS = 5000;
const UNDO_WARNING_MS = 60_000;

/**
 * @param {Game} game @param {Match} opened @param {boolean} onlyWatches
 * @param {typeof import("./waiting.js").waitingRoom} [waitingRoom] A match that has begun needs none.
 * @returns {Screen}
 */
export function liveMatch(game, opened, onlyWatches, waitingRoom) {
  const chat = chatBox(opened.id);
  const room = waitingRoom?.(game, opened, () => connection.close());
  const playback = new Playback(/** @type {unknown} */ (undefined), [], game.turnSeconds);
  const after = Math.max(0, opened.turn - 1 - PAST_TURNS);
  const connection = client.follow(opened.id, {
    hear: onMessage,
    linked: (link) => (link !== "up" && stopClocks(), update()),
    after,
    news: true,
    watch: onlyWatches,
  });
  const context = matchContext({
    match: opened,
    scene: null,
    playback,
    viewer: null,
    connection,
    teaches: history.state?.teaches,
  });
  const log = matchLog(context, after + 1);
  /** @type {GameScreen | undefined} */
  let screen;
  /** @type {LineOver | undefined} */
  let over;
  /** @type {ReturnType<typeof ownResult> | undefined} */
  let renderOwnResult;
  /** Unlike `context.seat`, this is kept after resigning and after the end. @type {number | null} */
  let seat = null;
  /** @type {number | null} */
  let deadlineMs = null;
  /** The seats' clocks, as they were at a time. @type {{ all: SeatClock[], atMs: number }} */
  let clocks = { all: [], atMs: 0 };
  let promptedMs = 0;
  let [lastError, clockShown, timesShown, isResultShown] = ["", "", "", true];
  let [isAway, isHeldUp, hasResigned, hasHeardNews] = [false, false, false, false];

  // A reload after the end comes back to the result, and not to the replay.
  history.replaceState({ ...history.state, isLive: true }, "");

  /** @param {unknown} view */
  function showView(view) {
    // Missed turns came without their views, and would play against an old one.
    const missed = playback.turns.length - playback.index;
    if (screen && missed > 1 && playback.turns.at(-2)?.view === undefined) {
      playback.seek(Infinity);
      if (seat !== null)
        notify(`${missed} turns passed while you were cut off. They are in the Log.`);
    }
    playback.setLatestView(view);
    if (screen) return;
    playback.first ??= view;
    playback.seek(Infinity);
    screen = openScreen(game, context);
  }

  /** @param {Message} message */
  function onMessage(message) {
    if (["welcome", "match", "prompt", "over"].includes(message.type)) isHeldUp = false;
    switch (message.type) {
      case "welcome":
      case "match":
        [context.match, seat] = [message.match, message.seat];
        // One that still stands follows the welcome.
        if (message.type === "welcome") setAnnouncement(null);
        followMove();
        if (context.match.status === "open") room?.onChange(seat);
        // In play, `match` follows a gap in which lines may have been missed.
        if (message.type === "welcome" || screen) void chat.loadLog();
        break;
      case "scene":
        context.scene ??= message.scene;
        break;
      case "prompt":
        [context.waiting, context.prompt, promptedMs] = [
          message.waiting,
          message,
          performance.now(),
        ];
        clocks = { all: message.clocks ?? [], atMs: performance.now() };
        deadlineMs = message.ms_left === null ? null : performance.now() + message.ms_left;
        isAway = message.away?.includes(seat ?? -1) ?? false;
        hasResigned = message.resigned?.includes(seat ?? -1) ?? false;
        markHeard({ match: opened.id, type: "started" });
        bookmark(message.turn - 1);
        break;
      case "waiting":
        context.waiting = message.waiting;
        clocks = { all: message.clocks ?? [], atMs: performance.now() };
        break;
      case "resigned":
        if (message.seat === seat) hasResigned = true;
        else notify(`${context.match.seats[message.seat].name} has resigned.`);
        break;
      case "resolved":
        [context.waiting, deadlineMs] = [[], null];
        if (!message.instant) context.prompt = null;
        stopClocks();
        playback.turns.push(message);
        break;
      case "over":
        [over, context.match.status, context.waiting, deadlineMs] = [message, "over", [], null];
        [context.match.outcome, context.prompt] = [message.outcome, null];
        stopClocks();
        markHeard({ match: opened.id, type: "over" });
        if (seat !== null) renderOwnResult = ownResult(opened.id);
        bookmark(playback.turns.at(-1)?.turn ?? 0);
        break;
      case "accepted":
        isAway = false;
        break;
      case "news":
        void hearNews(message, hasHeardNews ? "all" : "urgent");
        hasHeardNews = true;
        break;
      case "announcement":
        setAnnouncement(message.announcement);
        break;
      case "error":
        lastError = message.message;
        if (message.code === "unavailable" && !message.id) [isHeldUp, deadlineMs] = [true, null];
        if (isHeldUp) stopClocks();
        // What is sent as a turn closes is no fault of the player's.
        if (!["stale_turn", "unavailable", "replaced"].includes(message.code))
          void report(new Failure(message.code, message.message, message.banned));
    }
    const isAnswered = context.finalIds.delete(message.id);
    if (isAnswered && message.type === "error" && message.code === "stale_turn") notify(TOO_LATE);
    [context.seat, context.viewer] = [over || hasResigned ? null : seat, seat];
    chat.onMessage(message);
    if (message.type === "prompt" || (message.type === "over" && message.view !== null))
      showView(message.view);
    screen?.onMessage(message);
    update();
  }

  const clocksNow = () => clocksAfter(clocks.all, performance.now() - clocks.atMs);

  function stopClocks() {
    clocks = { all: clocksNow().map((each) => ({ ...each, running: false })), atMs: 0 };
  }

  /** Whether the deadline is only the end of a seat's clock, which is shown anyway. */
  const isDeadlineAClock = () =>
    clocks.all.length > 0 &&
    (context.prompt?.clocks ?? []).some(
      (each) => each.running && each.ms_left === context.prompt?.ms_left,
    );

  /** An event's heats are evened out as it starts, which may move the player to another match. */
  function followMove() {
    const heat = context.match.moved?.[account()?.id ?? ""];
    if (heat && !onlyWatches) redirect(`m/${heat}`);
  }

  /** A failure is harmless: the player would be shown some turns again. @param {number} turn */
  function bookmark(turn) {
    if (seat !== null && !document.hidden) markSeen(context.match, turn).catch(() => {});
  }

  const { resignQuestion: question, offersARematch } = game;
  const resign = async () =>
    (await ask(typeof question === "string" ? question : question(opened), "Resign")) &&
    connection.submit({ type: "resign" });

  /** The rival's thinking time becomes the player's own, so the label warns when that leaves little. */
  function undoLabel() {
    const ms = (context.prompt?.undo_ms_left ?? Infinity) - (performance.now() - promptedMs);
    if (!context.prompt?.can_undo || ms <= 0) return "";
    return ms < UNDO_WARNING_MS ? `Undo, with ${timeLeft(ms)} left` : "Undo";
  }

  const undo = () =>
    context.finalIds.add(connection.submit({ type: "undo", turn: context.prompt?.turn ?? 0 }));

  const rematch = () =>
    runAction(async () => {
      const next = await client.call("POST", `matches/${opened.id}/rematch`);
      const sitsAtOnce = next.status === "open" && seat !== null && !game.hasStakes;
      if (!sitsAtOnce || (await takeSeat(next.id))) go(`m/${next.code}`);
    });

  const backlog = () => playback.turns.length - playback.position;

  /** Every turn plays for a player, and only a turn that waits for them makes it play faster. */
  function speed() {
    if (seat === null || screen?.isOnClock?.()) return Math.max(1, backlog());
    return context.waiting.includes(seat) ? clamp(backlog(), 1, BACKLOG_MAX) : 1;
  }

  function clock() {
    if (screen?.isOnClock?.()) return "Live";
    if (opened.event && context.match.status === "open")
      return `Starts in ${timeLeft(opened.event.starts_ms - client.now())}`;
    const left =
      deadlineMs !== null &&
      connection.link === "up" &&
      !isDeadlineAClock() &&
      timeLeft(deadlineMs - performance.now());
    if (context.seat === null && screen && !over)
      return dotted(seat === null ? "Watching" : "Resigned", left);
    return left ? `${left} left` : "";
  }

  function trouble() {
    if (connection.link === "lost") return "Connection lost. Reconnecting…";
    if (isHeldUp && connection.link === "up")
      return "The server is held up. Play resumes by itself.";
    const own = context.match.seats.find((each) => each.account === account()?.id);
    if (own?.removed) return "A moderator has removed you from this match.";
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
      renderOwnResult?.(),
      el(
        "div.row",
        seat !== null || context.match.creator === account()?.id
          ? offersARematch?.(opened) !== false &&
              button(rematchId ? "Join the rematch" : "Rematch", rematch)
          : rematchId && link(`m/${rematchId}`, "To the rematch", { class: "button" }),
        seat !== null &&
          game.home &&
          link(`?home=${game.name}`, game.home.name, { class: "button" }),
        screen && link(`m/${opened.code}?replay`, "Replay", { class: "button" }),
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
        el("h1", screen?.headline() ?? `${title(game.name)}${summary ? ` · ${summary}` : ""}`),
        h("span.badge.end", { class: isLate && "late" }, clockShown),
        screen && keysHelp(game.keys),
        screen && log.render(screen),
        chat.render(connection, Boolean(client.token)),
        !isResultShown && button("Result", () => (isResultShown = true)),
        canRewind && link(lastTurn, "Rewind", { class: "button" }),
        canResign && undoLabel() && button(undoLabel(), undo),
        canResign && button("Resign", resign),
      ),
      clocksRow(context, clocksNow()),
      banner && h("p.banner", { role: "alert" }, banner),
      isWaitingRoom
        ? room?.render(context.match, seat)
        : el(
            "main.game-screen",
            over && playback.isAtTheEnd && isResultShown && result(over),
            screen?.render(),
            seat !== null &&
              backlog() > 2 &&
              !screen?.isOnClock?.() &&
              button(over ? "Skip to the result" : "Skip to now", () => playback.seek(Infinity), {
                class: "skip-ahead",
              }),
            screen && log.announcement(screen),
          ),
      chat.popup(),
    );
  }

  return {
    render,
    hearsNews: true,
    title() {
      const isAwaited = context.seat !== null && context.waiting.includes(context.seat);
      return `${isAwaited ? "● Your turn · " : ""}${title(game.name)} ${opened.code} · Turnpike`;
    },
    frame(seconds) {
      if (seat === null && backlog() > BACKLOG_MAX) playback.seek(playback.turns.length - 1);
      const [index, hasMoved] = [playback.index, playback.play(seconds, speed())];
      const isRedrawn = screen?.frame?.(seconds) ?? hasMoved;
      const shown = timesShown;
      clockShown = clock();
      timesShown = [
        clockShown,
        undoLabel(),
        ...clocksNow().map((each) => timeLeft(each.ms_left)),
      ].join();
      if (isRedrawn || shown !== timesShown || playback.index !== index) update();
    },
    key(press) {
      if (press.key === "Escape" && over) isResultShown = !isResultShown;
      else if (screen?.key(press)) return true;
      else if (press.key === "Enter" && !playback.isAtTheEnd) playback.seek(Infinity);
      else return false;
      return true;
    },
    close() {
      // The screen first, as it may have a draft to send.
      screen?.close?.();
      connection.close();
    },
  };
}
