// A live match: the link, the waiting room, chat, the turn's clock and the ways out, around the
// game's own stage.

import { account, attempt, client, go, header, link, refresh, root, tell, update } from "../app.js";
import { h } from "../dom.js";
import { gameCalled } from "../games.js";
import { Client } from "../turnpike.js";
import { button } from "../widgets.js";
import { ending, timeLeft, title } from "../words.js";
import { reckoning } from "../world/ranks.js";
import { markSeen } from "./bookmark.js";
import { chatBox } from "./chat.js";
import { entryFor, keepEntry } from "./entry.js";
import { keysHelp } from "./parts.js";
import { Story } from "./story.js";
import { waitingRoom } from "./waiting.js";
/** @import { Screen } from "../app.js" */
/** @import { Stage, Table } from "../games.js" */
/** @import { Match, Message, Outcome } from "../turnpike.js" */
/** @import { Played } from "../world/ranks.js" */

/** Enough for the last skid marks and the log to be there after a reload. */
const TURNS_RECALLED = 8;
/** A viewer who is further behind than this skips ahead. */
const BACKLOG_MAX = 4;
const HURRY_MS = 5000;

/** @param {Match} opened @param {boolean} onlyWatches @returns {Screen} */
export function liveMatch(opened, onlyWatches) {
  const game = gameCalled(opened.game);
  const chat = chatBox(opened.id);
  const room = waitingRoom(game, opened, () => connection.close());
  const story = new Story(/** @type {unknown} */ (undefined), [], game.seconds);
  /** @type {Table} */
  const table = {
    match: opened,
    scene: null,
    story,
    seat: null,
    waiting: [],
    send: (request) => connection.send(request),
  };
  /** @type {Stage | undefined} */
  let stage;
  /** @type {Outcome | undefined} */
  let outcome;
  /** It outlasts `table.seat`. @type {number | null} */
  let seat = null;
  /** @type {number | null} */
  let deadlineMs = null;
  /** The id of a resignation that has not been acknowledged. @type {number | null} */
  let resignation = null;
  let [lastError, clockShown, gain, isResultShown] = ["", "", "", true];
  let [isAway, isHeldUp] = [false, false];
  const resigned = `turnpike resigned ${opened.id} ${client.token?.slice(-6)}`;

  // A reload after the end comes back to the result, and not to the replay.
  history.replaceState({ isLive: true }, "");

  const after = Math.max(0, opened.turn - 1 - TURNS_RECALLED);
  const connection = (onlyWatches ? new Client(root) : client).follow(opened.id, {
    hear,
    linked: update,
    after,
  });

  /** @param {unknown} view */
  function see(view) {
    // Missed turns came without their views, and would play against an old one.
    if (story.turns.length > 1 && story.turns.at(-2)?.view === undefined) story.seek(Infinity);
    story.see(view);
    if (stage) return;
    story.first ??= view;
    story.seek(Infinity);
    stage = game.stage(table);
  }

  /** @param {Message} message */
  function hear(message) {
    if (["welcome", "match", "prompt", "over"].includes(message.type)) isHeldUp = false;
    switch (message.type) {
      case "welcome":
      case "match":
        [table.match, seat] = [message.match, message.seat];
        followMove();
        // In play, `match` follows a gap in which lines may have been missed.
        if (message.type === "welcome" || stage) void chat.recall();
        break;
      case "scene":
        table.scene ??= message.scene;
        break;
      case "prompt":
        table.waiting = message.waiting;
        deadlineMs = message.ms_left === null ? null : performance.now() + message.ms_left;
        isAway = message.away?.includes(seat ?? -1) ?? false;
        if (resignation !== null) resign();
        // If it fails, some turns are only shown again.
        if (seat !== null && !document.hidden)
          markSeen(table.match, message.turn - 1).catch(() => {});
        break;
      case "waiting":
        table.waiting = message.waiting;
        break;
      case "resigned":
        if (message.seat !== seat) tell(`${table.match.seats[message.seat].name} has resigned.`);
        break;
      case "resolved":
        [table.waiting, deadlineMs] = [[], null];
        story.turns.push(message);
        break;
      case "over":
        [outcome, table.match.status, table.waiting, deadlineMs] = [
          message.outcome,
          "over",
          [],
          null,
        ];
        if (seat !== null) reckon().then(update, (error) => tell(error.message));
        break;
      case "accepted":
        isAway = false;
        if (message.id === resignation) sessionStorage.setItem(resigned, "yes");
        if (message.id === resignation) resignation = null;
        break;
      case "chat":
        chat.hear([message]);
        break;
      case "error":
        lastError = message.message;
        if (message.code === "unavailable" && !message.id) [isHeldUp, deadlineMs] = [true, null];
        // What is sent as a turn closes is no fault of the player's.
        if (!["stale_turn", "unavailable", "replaced"].includes(message.code))
          tell(message.message);
    }
    table.seat = outcome || sessionStorage.getItem(resigned) ? null : seat;
    if (message.type === "prompt" || (message.type === "over" && message.view !== null))
      see(message.view);
    stage?.hear(message);
    update();
  }

  /** An event's heats are evened out as it starts. */
  function followMove() {
    const heat = table.match.moved?.[account()?.id ?? ""];
    if (!heat || onlyWatches) return;
    history.replaceState(null, "", new URL(`m/${heat}`, root));
    refresh();
  }

  async function reckon() {
    /** @type {{ results: Played[] }} */
    const { results } = await client.call("GET", "history");
    gain = results
      .filter((each) => each.match === opened.id)
      .map(reckoning)
      .join("");
  }

  function resign() {
    resignation = connection.send({ type: "resign" });
  }

  const rematch = () =>
    attempt(async () => {
      const next = await client.call("POST", `matches/${opened.id}/rematch`);
      const entry = entryFor(opened.id);
      keepEntry(next.id, entry);
      if (next.status === "open" && seat !== null && !game.hasStakes)
        await client.call("POST", `matches/${next.id}/seats`, { entry });
      go(`m/${next.code}`);
    });

  function clock() {
    if (stage?.isOnClock?.()) return "Live";
    if (opened.event && table.match.status === "open")
      return `Starts in ${timeLeft(opened.event.starts_ms - client.now())}`;
    const left =
      deadlineMs !== null && connection.link === "up" && timeLeft(deadlineMs - performance.now());
    if (table.seat === null && stage && !outcome)
      return [seat === null ? "Watching" : "Resigned", left].filter(Boolean).join(" · ");
    return left ? `${left} left` : "";
  }

  function trouble() {
    if (connection.link === "lost")
      return h("p.trouble", { role: "alert" }, "Connection lost. Reconnecting…");
    if (isHeldUp && connection.link === "up")
      return h("p.trouble", { role: "alert" }, "The server is held up. Play resumes by itself.");
    if (isAway && !outcome && connection.link === "up")
      return h(
        "p.trouble",
        { role: "alert" },
        "A bot is standing in for you. ",
        button("Take over", () => connection.send({ type: "back" })),
      );
    if (connection.link !== "ended" || !lastError) return null;
    return h(
      "p.trouble",
      { role: "alert" },
      lastError,
      " ",
      link(`m/${opened.code}`, "Play here"),
      " or ",
      link(`m/${opened.code}?watch`, "watch"),
    );
  }

  /** @param {Outcome} over */
  function result(over) {
    const called = table.match.rematch;
    return h(
      "section.panel.result",
      { role: "status" },
      stage ? stage.verdict(over) : h("h2", {}, ending(over.reason)),
      gain && h("p.name", {}, gain),
      h(
        "div.row",
        {},
        seat !== null || table.match.creator === account()?.id
          ? button(called ? "Join the rematch" : "Rematch", rematch)
          : called && link(`m/${called}`, "To the rematch", { class: "button" }),
        seat !== null &&
          game.home &&
          link(`?home=${game.name}`, game.home.name, { class: "button" }),
        stage && link(`m/${opened.code}`, "Replay", { class: "button" }),
        link("./", "Lobby", { class: "button" }),
        stage && button("Close", () => (isResultShown = false)),
      ),
    );
  }

  function render() {
    const isLate =
      deadlineMs !== null && deadlineMs - performance.now() < HURRY_MS && !stage?.isOnClock?.();
    const summary = game.summary(opened.options);
    const isWaitingRoom = table.match.status === "open" && !outcome;
    return h(
      "div.table",
      {},
      header(
        h("h1", {}, stage?.headline() ?? `${title(game.name)}${summary && ` · ${summary}`}`),
        h("span.badge.end", { class: isLate && "late" }, clockShown),
        stage && keysHelp(game.keys),
        chat.render(connection, Boolean(client.token) && !onlyWatches),
        !isResultShown && button("Result", () => (isResultShown = true)),
        seat === null &&
          !outcome &&
          story.turns.length > 0 &&
          link(`m/${opened.code}?turn=${story.turns.at(-1)?.turn}`, "Rewind", { class: "button" }),
        stage && table.seat !== null && button("Resign", () => confirm(game.resigning) && resign()),
      ),
      trouble(),
      isWaitingRoom
        ? room(table.match, seat)
        : h(
            "main.stage",
            {},
            outcome && story.isAtTheEnd && isResultShown && result(outcome),
            stage?.render(),
          ),
      chat.news(),
    );
  }

  return {
    render,
    title() {
      const isAwaited = table.seat !== null && table.waiting.includes(table.seat);
      return `${isAwaited ? "● Your turn · " : ""}${title(game.name)} ${opened.code} · Turnpike`;
    },
    frame(seconds) {
      const backlog = story.turns.length - story.position;
      if (backlog > BACKLOG_MAX) story.seek(story.turns.length - 1);
      const hasMoved = story.play(seconds * Math.max(1, backlog));
      const [shown, isRedrawn] = [clockShown, stage?.frame?.(seconds) ?? hasMoved];
      clockShown = clock();
      if (isRedrawn || shown !== clockShown || (hasMoved && story.isAtTheEnd)) update();
    },
    key(press) {
      if (press.key !== "Escape" || !outcome) return stage?.key(press) ?? false;
      isResultShown = !isResultShown;
      return true;
    },
    close() {
      connection.close();
      stage?.close?.();
    },
  };
}
