// The front page: the games, your matches, and everyone else's.

import { account, runAction, client, go, header, isStaff, link, poll, update } from "../app.js";
import { el, h } from "../dom.js";
import { iconOf, loadGames } from "../games.js";
import { awaitsYou, ownSeat, verdict } from "../match/parts.js";
import { Client } from "../turnpike.js";
import { button, form, icon, input, panel } from "../widgets.js";
import { dotted, timeLeft, title } from "../words.js";
import { lobbyChat, playerLink } from "../world/lobby-chat.js";
import { notifyButton } from "../world/news.js";
import { schedule } from "../world/schedule.js";
import { accountPanel, nameField, registerAdvice, storageWarning } from "./account.js";
import { newMatchForm } from "./create.js";
import { start } from "./start.js";
/** @import { Screen } from "../app.js" */
/** @import { ServedGame } from "../games.js" */
/** @import { Match } from "../turnpike.js" */

const OTHERS_SHOWN = 12;

/** @param {Match} match */
const isReservedForYou = (match) =>
  match.seats.some((each) => each.reserved_for && each.reserved_for === account()?.id);

/** @param {Match} match */
const urgency = (match) => (awaitsYou(match) ? 0 : { open: 1, running: 2, over: 3 }[match.status]);

/** The matches of several queries, the most urgent first and then the newest. @param {string[]} queries */
async function list(queries, caller = client) {
  const pages = await Promise.all(queries.map((query) => caller.call("GET", `matches?${query}`)));
  /** @type {Match[]} */
  const all = pages.flatMap((page) => page.matches);
  return [...new Map(all.map((match) => [match.id, match])).values()]
    .filter((match) => match.status !== "over" || match.turn > 0)
    .sort((one, other) => urgency(one) - urgency(other) || other.id.localeCompare(one.id));
}

/** @returns {Promise<Screen>} */
export async function lobby() {
  const games = await loadGames();
  const create = games.length > 0 ? newMatchForm(games) : () => "This server has no games.";
  /** @type {Match[][]} */
  let [yours, others] = [[], []];
  let isLoaded = false;
  async function load() {
    const own = client.token
      ? ["status=running&limit=200", "status=open", "limit=8"].map((query) => `mine=true&${query}`)
      : [];
    const listed = ["status=open", `limit=${OTHERS_SHOWN}`];
    [yours, others] = await Promise.all([list(own), list(listed)]).catch(async (error) => {
      // A banned player's token is refused, but they may see what any visitor sees.
      if (error.banned)
        others = (await list(listed, new Client()).catch(() => [])).slice(0, OTHERS_SHOWN);
      throw error;
    });
    const unseated = others.filter((match) => ownSeat(match) === null && !isReservedForYou(match));
    /** @param {Match} match */
    const isHosted = (match) => match.status === "open" && match.creator === account()?.id;
    yours = [...yours, ...unseated.filter(isHosted)].sort(
      (one, other) => urgency(one) - urgency(other),
    );
    others = unseated.filter((match) => !isHosted(match)).slice(0, OTHERS_SHOWN);
    isLoaded = true;
  }
  // Before the first picture, or a player's matches would push the games down under the pointer.
  if (client.token) await load().catch(() => {});

  const [chat, events] = [lobbyChat(), schedule(games)];
  const stops = [load, chat.load, events.load].map((each) => poll(each));
  const isNewcomer = () => yours.length === 0 && (isLoaded || !client.token);
  const unfinished = () => yours.filter((match) => match.status !== "over");
  const finished = () => yours.filter((match) => match.status === "over");

  /** @param {Match[]} matches */
  const rows = (matches) => el("ul.rows", ...matches.map((match) => row(games, match)));
  const render = () => [
    header(
      el("span.quiet.end", client.token && playerLink(account()?.name ?? "")),
      isStaff() && link("?console", "Console", { class: "button" }),
    ),
    el(
      "main.lobby",
      el("div.welcome", el("h1", "Take your turn."), nameField({ placeholder: "A guest" })),
      storageWarning(),
      unfinished().length > 0 && panel("Your matches", rows(unfinished()), notifyButton()),
      isNewcomer() && firstMatch(games),
      el(
        "div.games",
        games.map((game) => card(game, isNewcomer())),
      ),
      el(
        "div.columns",
        el(
          "div.stack",
          finished().length > 0 && panel("Your results", rows(finished()), registerAdvice()),
          events.render(),
          panel(
            "On this server",
            others.length > 0
              ? rows(others)
              : el("p.quiet", isLoaded ? "Nobody else is playing yet." : "Loading…"),
          ),
          codeOrReplay(),
        ),
        el(
          "div.stack",
          panel("Play with friends", create()),
          chat.render(),
          panel("Account", accountPanel()),
        ),
      ),
    ),
  ];
  return {
    render,
    onNews: () => void load().then(update, () => {}),
    close: () => stops.forEach((stop) => stop()),
    title: () => (yours.some(awaitsYou) ? "● Your turn · Turnpike" : "Turnpike"),
  };
}

function codeOrReplay() {
  /** @param {Record<string, string>} fields */
  const goThere = ({ code }) =>
    go(`m/${encodeURIComponent(code.trim().replace(/^.*\/m\/|[/?#].*$/g, ""))}`);
  /** @param {{ target: HTMLInputElement }} event */
  const openFile = ({ target }) =>
    runAction(async () => {
      const file = target.files?.[0];
      if (file) await (await import("../match/replay.js")).replayFile(file);
    });
  const field = input("Code or link", { name: "code", required: true, autocomplete: "off" });
  return panel(
    "Have a code or a replay?",
    form("form.fields", goThere, field, el("button", "Go there")),
    input("Open a saved replay, or drop one anywhere", { type: "file", onchange: openFile }),
  );
}

/** @param {ServedGame} game @param {boolean} teaches @param {object} [more] Further options. */
function playQuickly({ name, info }, teaches, more) {
  const { bots, options } = info.form.quick;
  return start(
    { game: name, seats: 1 + bots, bots, options: { ...options, ...more } },
    { teaches },
  );
}

/** @param {ServedGame[]} games */
function firstMatch(games) {
  const game = games.find((each) => each.lesson);
  if (!game?.lesson) return null;
  const { label, about, options } = game.lesson;
  const play = button(label, () => playQuickly(game, true, options), { class: "primary" });
  return el("p.row.advice", el("span", el("strong", "New here? "), about), play);
}

/** @param {ServedGame} game @param {boolean} isNewcomer */
function card(game, isNewcomer) {
  const { name, info, home, picture } = game;
  return h(
    "section.card",
    { "data-game": name },
    el("div.picture", picture ? h("img", { src: picture, alt: "" }) : icon(game.icon)),
    el("h2", title(name)),
    el("p", info.form.about),
    el(
      "div.row",
      button(info.form.quick.label, () => playQuickly(game, isNewcomer), { class: "primary" }),
      link(`?queue=${name}`, "Find players", { class: "button" }),
      link(`?ranks=${name}`, "Ranks", { class: "button" }),
      home && link(`?home=${name}`, home.name, { class: "button" }),
    ),
  );
}

/** @param {ServedGame[]} games @param {Match} match */
function row(games, match) {
  const free = match.seats.filter((each) => each.occupant === "empty" && !each.reserved_for).length;
  const open = isReservedForYou(match) ? "a rematch, with a seat for you" : `${free} free`;
  const state = { open, running: `turn ${match.turn}`, over: verdict(match) }[match.status];
  const canJoin = match.status === "open" && (free > 0 || isReservedForYou(match));
  const isOwn = ownSeat(match) !== null;
  const whileOn = isOwn ? "Return" : canJoin ? "Join" : "Watch";
  const [action, query] =
    match.status !== "over" ? [whileOn, ""] : isOwn ? ["Result", "?result"] : ["Replay", ""];
  const left = isOwn && match.status === "running" && match.deadline_ms;
  const players = match.seats.filter((each) => each.occupant === "player").map((each) => each.name);
  return h(
    "li",
    { key: match.id },
    icon(iconOf(games, match.game)),
    el(
      "div",
      el("strong", match.event?.name ?? title(match.game), " ", el("span.quiet", match.summary)),
      el(
        "bdi.quiet",
        dotted(
          state,
          Boolean(left) && `${timeLeft(Number(left) - client.now())} left`,
          ...players.map(String),
        ),
      ),
    ),
    link(`m/${match.code}${query}`, awaitsYou(match) ? "Your turn" : action, {
      class: ["button", awaitsYou(match) && "primary"],
    }),
  );
}
