// Shows every seat side by side with the state, steps back through the turns, and plays on from any.

import { client, errorScreen, go, inWords, redirect, runAction, show, update } from "../app.js";
import { el, h, memo } from "../dom.js";
import { replayFile } from "../match/replay.js";
import { jsonBlock } from "../plain/json.js";
import { aside, button, form, input, panel, select } from "../widgets.js";
import { keepReloading, messages } from "./reloading.js";
import { Session, startMatch } from "./session.js";
/** @import { Screen } from "../app.js" */
/** @import { Recording } from "../match/recording.js" */
/** @import { GameInfo } from "../protocol.js" */
/** @import { PaneContent } from "./pane.js" */

/** @type {GameInfo[]} */
const games = (await client.call("GET", "games")).games;

/** @param {GameInfo} game */
const usualSeats = (game) => Math.min(Math.max(game.min_seats, 2), game.max_seats);

/** @param {string} text */
function optionsFrom(text) {
  try {
    return JSON.parse(text || "{}");
  } catch (cause) {
    throw new Error(`The options are not JSON: ${inWords(cause)}`, { cause });
  }
}

/** @param {Session} session */
function newMatchForm({ match }) {
  let game = games.find(({ name }) => name === match.game) ?? games[0];
  const bots = match.seats.filter((each) => each.occupant === "bot").length;
  /** @type {Record<string, string>} */
  let fields = {
    seats: `${match.seats.length}`,
    bots: `${bots}`,
    options: JSON.stringify(match.options),
    seed: "",
  };
  const start = () =>
    runAction(async () => {
      const [seats, bots, options] = [
        Number(fields.seats),
        Number(fields.bots),
        optionsFrom(fields.options),
      ];
      go(
        `dev?match=${await startMatch({ game: game.name, seats, bots, options, seed: fields.seed || undefined })}`,
      );
    });
  /** @param {string} label @param {string} name @param {object} [props] */
  const field = (label, name, props) => {
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) =>
      (fields[name] = target.value);
    return input(label, { value: fields[name], oninput, ...props });
  };
  /** @param {GameInfo} next */
  const choose = (next) =>
    ([game, fields] = [next, { seats: `${usualSeats(next)}`, bots: "0", options: "{}", seed: "" }]);
  return () =>
    form(
      "form.fields",
      start,
      games.length > 1 &&
        select(
          "Game",
          games.map((each) => [each, each.name]),
          game,
          choose,
        ),
      field("Seats", "seats", {
        type: "number",
        min: game.min_seats,
        max: game.max_seats,
        required: true,
      }),
      field("Bots among them", "bots", { type: "number", min: 0, required: true }),
      field("Options, as JSON", "options"),
      field("Seed", "seed", { placeholder: "Random" }),
      h("button.primary", {}, "Start"),
    );
}

/** The frame of one seat or, with null, of a spectator. @param {Session} session @param {number | null} seat */
function pane(session, seat) {
  const { match, tokens } = session;
  const [token, at] = [seat === null ? undefined : tokens[seat], seat ?? match.seats.length];
  const isBot = seat !== null && !token;
  const name = seat === null ? "Spectator" : `Seat ${seat}${isBot ? ", a bot" : ""}`;
  const frame = Object.assign(document.createElement("iframe"), { src: "dev", title: name });
  const viewOnce = memo();
  /** The turn that the frame shows, or null for the live match. It is undefined until the frame has loaded. @type {number | null | undefined} */
  let posted;
  let isReady = false;

  /** @param {number | null} turn */
  async function post(turn) {
    const [{ view, time_left_ms }, ...turns] = session.turns
      .slice(0, (turn ?? 0) + 1)
      .map((each) => ({ ...each.sent[at], time_left_ms: each.time_left_ms }));
    const past = {
      match: { ...match, status: "running" },
      scene: session.scene,
      view,
      time_left_ms,
      turns,
    };
    const recording =
      turn === null ? undefined : /** @type {Recording} */ (/** @type {unknown} */ (past));
    const latest = recording ? match : await client.call("GET", `matches/${match.id}`);
    /** @type {PaneContent} */
    const content = { match: latest, seat, token, recording };
    if (posted === turn) frame.contentWindow?.postMessage(content, location.origin);
  }

  return {
    /** @param {MessageEvent} event */
    onMessage: ({ source, data }) =>
      source === frame.contentWindow && data === "ready" && ([isReady, posted] = [true, undefined]),
    /** @param {number} turn @param {boolean} isLive */
    render(turn, isLive) {
      const wanted = isLive && !isBot ? null : turn;
      if (isReady && posted !== wanted) void post((posted = wanted));
      const { view, events, frames } = session.turns[turn].sent[at];
      const sent = () =>
        el(
          "div.stack",
          el("h3", "View"),
          jsonBlock(view),
          events.length > 0 && [el("h3", "Events"), jsonBlock(events)],
          frames !== undefined && aside("Frames", jsonBlock(frames)),
        );
      return h(
        "section.panel.seat",
        { key: name, "aria-label": name },
        el("h2", name),
        frame,
        viewOnce([turn], sent),
      );
    },
  };
}

/** @param {Session} session @returns {Screen} */
function workbench(session) {
  const panes = [...session.match.seats.map(({ seat }) => seat), null].map((seat) =>
    pane(session, seat),
  );
  const [newMatch, stateOnce] = [newMatchForm(session), memo()];
  /** The turn after which the match is shown, or null while it is live. @type {number | null} */
  let pinned = null;
  const last = () => session.turns.length - 1;
  const step = (/** @type {number} */ turn) => (pinned = turn >= last() ? null : Math.max(0, turn));
  const playOn = () =>
    runAction(async () => go(`dev?match=${await session.fork(pinned ?? last())}`));
  const onMessage = (/** @type {MessageEvent} */ event) => (
    panes.forEach((each) => each.onMessage(event)),
    update()
  );
  addEventListener("message", onMessage);

  /** @param {number} turn */
  function place(turn) {
    const [shown, isOver] = [
      turn === 0 ? "The start" : `After turn ${turn}`,
      session.turns[last()].is_over,
    ];
    if (pinned === null) return `${shown}, ${isOver ? "the end" : "live"}`;
    return `${shown}. The match ${isOver ? "ended" : "is"} after turn ${last()}.`;
  }

  function render() {
    const turn = pinned ?? last();
    const { state, orders } = session.turns[turn];
    const oninput = (/** @type {{ target: HTMLInputElement }} */ { target }) => (
      step(target.valueAsNumber),
      update()
    );
    const facts = () =>
      panel(
        "State",
        jsonBlock(state),
        orders.length > 0 && [el("h3", `The orders of turn ${turn}`), jsonBlock(orders)],
        session.scene !== null && aside("The scene", jsonBlock(session.scene)),
      );
    return [
      el(
        "header.masthead",
        el("h1", `${session.match.game} · development`),
        button("‹", () => step(turn - 1), {
          class: "repeats",
          "aria-label": "Step back",
          disabled: turn === 0,
        }),
        h("input", {
          type: "range",
          "aria-label": "Turn",
          min: 0,
          max: last(),
          value: `${turn}`,
          oninput,
        }),
        button("›", () => step(turn + 1), {
          class: "repeats",
          "aria-label": "Step on",
          disabled: pinned === null,
        }),
        el("output", place(turn)),
        pinned !== null && [
          button("Play on from here", playOn, { class: "primary" }),
          button("Back to live", () => (pinned = null)),
        ],
        el("details.drop.end", el("summary", "New match"), el("div.panel", newMatch())),
      ),
      messages(),
      el(
        "main.workbench",
        stateOnce([turn], facts),
        el(
          "div.seats",
          panes.map((each) => each.render(turn, pinned === null)),
        ),
      ),
    ];
  }

  return {
    render,
    title: () => `${session.match.game} · development · Turnpike`,
    close() {
      removeEventListener("message", onMessage);
      session.close();
    },
  };
}

/** @type {Session | undefined} */
let open;

async function route() {
  const code = new URLSearchParams(location.search).get("match");
  if (code) return show(workbench((open = await Session.open(code))));
  const setup = { game: games[0].name, seats: usualSeats(games[0]), bots: 0, options: {} };
  redirect(`dev?match=${await startMatch(setup)}`);
}

/** @param {unknown} error */
function sayWhy(error) {
  const screen = errorScreen(inWords(error));
  open = undefined;
  show({ ...screen, render: () => [messages(), screen.render()] });
}

const routeOrSayWhy = () => route().catch(sayWhy);
addEventListener("popstate", routeOrSayWhy);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  const file = event.dataTransfer?.files[0];
  event.preventDefault();
  if (file) void runAction(() => replayFile(file));
});
await routeOrSayWhy();
void keepReloading(
  () => open,
  () => redirect("dev"),
);
