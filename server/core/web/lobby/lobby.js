// The front page: the games, your matches, and everyone else's.

import { account, runAction, client, go, header, link, poll, update } from "../app.js";
import { el, h } from "../dom.js";
import { iconOf, loadGames } from "../games.js";
import { Client } from "../turnpike.js";
import { button, form, icon, input, panel } from "../widgets.js";
import { title } from "../words.js";
import { lobbyChat } from "../world/lobby-chat.js";
import { followNews, notifyButton } from "../world/notifications.js";
import { playerLink } from "../world/ranks.js";
import { schedule } from "../world/schedule.js";
import { accountPanel, nameField } from "./account.js";
import { newMatchForm } from "./create.js";
import { start } from "./start.js";
/** @import { Screen } from "../app.js" */
/** @import { Game, ServedGame } from "../games.js" */
/** @import { Match } from "../turnpike.js" */

const OTHERS_SHOWN = 12;

/** @param {Match} match */
const ownSeat = (match) =>
  match.seats.find((each) => each.account && each.account === account()?.id);

/** @param {Match} match */
const isReservedForYou = (match) =>
  match.seats.some((each) => each.reserved_for && each.reserved_for === account()?.id);

/** @param {Match} match */
const awaitsYou = (match) => match.waiting.includes(ownSeat(match)?.seat ?? -1);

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
  async function load() {
    const own = client.token
      ? ["status=running&limit=200", "status=open", "limit=8"].map((query) => `mine=true&${query}`)
      : [];
    const listed = ["status=open", `limit=${OTHERS_SHOWN}`];
    [yours, others] = await Promise.all([list(own), list(listed)]).catch(async (error) => {
      // A banned player's token is refused, but they may see what any visitor sees.
      if (error.banned) others = (await list(listed, new Client())).slice(0, OTHERS_SHOWN);
      throw error;
    });
    const unseated = others.filter((match) => !ownSeat(match) && !isReservedForYou(match));
    /** @param {Match} match */
    const isHosted = (match) => match.status === "open" && match.creator === account()?.id;
    yours = [...yours, ...unseated.filter(isHosted)].sort(
      (one, other) => urgency(one) - urgency(other),
    );
    others = unseated.filter((match) => !isHosted(match)).slice(0, OTHERS_SHOWN);
  }

  const [chat, events] = [lobbyChat(), schedule(games)];
  const stops = [
    ...[load, chat.load, events.load].map((each) => poll(each)),
    followNews(() => void load().then(update, () => {})),
  ];

  /** @param {Match[]} matches */
  const rows = (matches) => el("ul.rows", ...matches.map((match) => row(games, match)));
  const render = () => [
    header(el("span.quiet.end", client.token && playerLink(account()?.name ?? ""))),
    el(
      "main.lobby",
      el("div.welcome", el("h1", "Take your turn."), nameField({ placeholder: "A guest" })),
      el("div.games", games.map(card)),
      el(
        "div.columns",
        el(
          "div.stack",
          yours.length > 0 && panel("Your matches", rows(yours), notifyButton()),
          events.render(),
          panel(
            "On this server",
            others.length > 0 ? rows(others) : el("p.quiet", "Nobody else is playing yet."),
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

/** @param {ServedGame} game */
function card({ name, info, home, icon: drawing }) {
  const { label, bots, options } = info.form.quick;
  const play = () => start({ game: name, seats: 1 + bots, bots, options });
  return h(
    "section.card",
    { "data-game": name },
    icon(drawing),
    el("h2", title(name)),
    el("p", info.form.about),
    el(
      "div.row",
      button(label, play, { class: "primary" }),
      link(`?queue=${name}`, "Find players", { class: "button" }),
      link(`?ranks=${name}`, "Ranks", { class: "button" }),
      home && link(`?home=${name}`, home.name, { class: "button" }),
    ),
  );
}

/** @param {Game[]} games @param {Match} match */
function row(games, match) {
  const free = match.seats.filter((each) => each.occupant === "empty" && !each.reserved_for).length;
  const open = isReservedForYou(match) ? "a rematch, with a seat for you" : `${free} free`;
  const state = { open, running: `turn ${match.turn}`, over: "over" }[match.status];
  const canJoin = match.status === "open" && (free > 0 || isReservedForYou(match));
  const whileOn = ownSeat(match) ? "Return" : canJoin ? "Join" : "Watch";
  const action = match.status === "over" ? "Replay" : whileOn;
  const players = match.seats.filter((each) => each.occupant === "player").map((each) => each.name);
  return h(
    "li",
    { key: match.id },
    icon(iconOf(games, match.game)),
    el(
      "div",
      el("strong", match.event?.name ?? title(match.game), " ", el("span.quiet", match.summary)),
      el("bdi.quiet", [state, ...players].join(" · ")),
    ),
    link(`m/${match.code}`, awaitsYou(match) ? "Your turn" : action, {
      class: ["button", awaitsYou(match) && "primary"],
    }),
  );
}
