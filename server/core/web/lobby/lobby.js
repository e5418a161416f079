// The front page: the games, your matches, and everyone else's.

import { account, runAction, client, go, header, link, poll, update } from "../app.js";
import { h } from "../dom.js";
import { gameCalled } from "../games.js";
import { replayFile } from "../match/replay.js";
import { button, form, icon, input, panel } from "../widgets.js";
import { title } from "../words.js";
import { lobbyChat } from "../world/lobby-chat.js";
import { followNews, notifyButton } from "../world/notifications.js";
import { playerLink } from "../world/ranks.js";
import { schedule } from "../world/schedule.js";
import { accountPanel, nameField } from "./account.js";
import { creator } from "./create.js";
import { start } from "./start.js";
/** @import { Screen } from "../app.js" */
/** @import { Game, Seats } from "../games.js" */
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

/** Each once, the most urgent first and then the newest. @param {string[]} queries */
async function list(queries) {
  const pages = await Promise.all(queries.map((query) => client.call("GET", `matches?${query}`)));
  /** @type {Match[]} */
  const all = pages.flatMap((page) => page.matches);
  return [...new Map(all.map((match) => [match.id, match])).values()]
    .filter((match) => match.status !== "over" || match.turn > 0)
    .sort((one, other) => urgency(one) - urgency(other) || other.id.localeCompare(one.id));
}

/** @returns {Promise<Screen>} */
export async function lobby() {
  /** @type {({ name: string } & Seats)[]} */
  const served = (await client.call("GET", "games")).games;
  const games = served.map((game) => gameCalled(game.name, game));
  const create = games.length > 0 ? creator(games) : () => "This server has no games.";
  /** @type {Match[][]} */
  let [yours, others] = [[], []];
  async function load() {
    const own = client.token
      ? ["status=running&limit=200", "status=open", "limit=8"].map((query) => `mine=true&${query}`)
      : [];
    [yours, others] = await Promise.all([
      list(own),
      list(["status=open", `limit=${OTHERS_SHOWN}`]),
    ]);
    const unseated = others.filter((match) => !ownSeat(match) && !isReservedForYou(match));
    /** @param {Match} match */
    const isHosted = (match) => match.status === "open" && match.creator === account()?.id;
    yours = [...yours, ...unseated.filter(isHosted)].sort(
      (one, other) => urgency(one) - urgency(other),
    );
    others = unseated.filter((match) => !isHosted(match)).slice(0, OTHERS_SHOWN);
  }

  const [chat, events] = [lobbyChat(), schedule()];
  const stops = [
    ...[load, chat.load, events.load].map((each) => poll(each)),
    followNews(() => void load().then(update, () => {})),
  ];

  /** @param {{ target: HTMLInputElement }} event */
  const openFile = ({ target }) =>
    runAction(async () => target.files?.[0] && replayFile(target.files[0]));
  const render = () => [
    header(h("span.quiet.end", {}, client.token && playerLink(account()?.name ?? ""))),
    h(
      "main.lobby",
      {},
      h("div.welcome", {}, h("h1", {}, "Take your turn."), nameField({ placeholder: "A guest" })),
      h("div.games", {}, games.map(card)),
      h(
        "div.columns",
        {},
        h(
          "div.stack",
          {},
          yours.length > 0 &&
            panel("Your matches", h("ul.matches", {}, yours.map(row)), notifyButton()),
          events.render(),
          panel(
            "On this server",
            others.length > 0
              ? h("ul.matches", {}, others.map(row))
              : h("p.quiet", {}, "Nobody else is playing yet."),
          ),
          panel(
            "Have a code or a replay?",
            form(
              "form.fields",
              ({ code }) =>
                go(`m/${encodeURIComponent(code.trim().replace(/^.*\/m\/|[/?#].*$/g, ""))}`),
              input("Code or link", { name: "code", required: true, autocomplete: "off" }),
              h("button", {}, "Go there"),
            ),
            input("Open a saved replay, or drop one anywhere", {
              type: "file",
              onchange: openFile,
            }),
          ),
        ),
        h(
          "div.stack",
          {},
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

/** @param {Game} game */
function card({ name, about, quick, home, icon: drawing }) {
  return h(
    "section.card",
    { class: name },
    icon(drawing),
    h("h2", {}, title(name)),
    h("p", {}, about),
    h(
      "div.row",
      {},
      button(quick.label, () => start({ game: name, ...quick.request }), { class: "primary" }),
      link(`?queue=${name}`, "Find players", { class: "button" }),
      link(`?ranks=${name}`, "Ranks", { class: "button" }),
      home && link(`?home=${name}`, home.name, { class: "button" }),
    ),
  );
}

/** @param {Match} match */
function row(match) {
  const game = gameCalled(match.game);
  const free = match.seats.filter((each) => each.occupant === "empty" && !each.reserved_for).length;
  const open = isReservedForYou(match) ? "a rematch, with a seat for you" : `${free} free`;
  const state = { open, running: `turn ${match.turn}`, over: "over" }[match.status];
  const action =
    match.status === "over"
      ? "Replay"
      : ownSeat(match)
        ? "Return"
        : match.status === "open" && (free > 0 || isReservedForYou(match))
          ? "Join"
          : "Watch";
  const players = match.seats.filter((each) => each.occupant === "player").map((each) => each.name);
  return h(
    "li",
    { key: match.id },
    icon(game.icon),
    h(
      "div",
      {},
      h(
        "strong",
        {},
        match.event?.name ?? title(match.game),
        " ",
        h("span.quiet", {}, game.summary(match.options)),
      ),
      h("bdi.quiet", {}, [state, ...players].join(" · ")),
    ),
    link(`m/${match.code}`, awaitsYou(match) ? "Your turn" : action, {
      class: ["button", awaitsYou(match) && "primary"],
    }),
  );
}
