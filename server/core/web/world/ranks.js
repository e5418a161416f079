// A game's ratings, season and records, and a player's history.

import { account, runAction, client, header, isStaff, link, report, update } from "../app.js";
import { el } from "../dom.js";
import { loadGame } from "../games.js";
import { ratingText } from "../match/result.js";
import { button, input, panel, select } from "../widgets.js";
import { dateTime, ordinal, stopwatch, title } from "../words.js";
import { playerLink } from "./lobby-chat.js";
import { reportName } from "./reporting.js";
import { dataTable } from "./tables.js";
/** @import { Screen } from "../app.js" */
/** @import { Child } from "../dom.js" */
/** @import { Played, Rating, Record } from "../protocol.js" */

/** A first page, with a button that adds the next to its `list`. @param {string} path With a `?`. @param {string} list */
async function paged(path, list) {
  const all = await client.call("GET", path);
  const more = async () => {
    const page = await client.call("GET", `${path}&after=${all.next}`);
    [all[list], all.next] = [[...all[list], ...page[list]], page.next];
  };
  all.more = () => all.next && button("More", () => runAction(more));
  return all;
}

/** @param {any} ranking @param {"rating" | "points"} score @param {string} ifEmpty */
function standings(ranking, score, ifEmpty) {
  const row = (/** @type {any} */ each) => [
    each.rank,
    playerLink(each.name),
    each[score],
    each.played,
    each.won,
  ];
  return [
    dataTable(["#", "Player", title(score), "Played", "Won"], ranking.players.map(row), ifEmpty),
    ranking.more(),
  ];
}

/** @param {Record} record */
const recordRow = ({ board, rank, name, score, unit, match }) => [
  rank === 1 && el("strong", title(board)),
  rank,
  playerLink(name),
  unit === "ms" ? stopwatch(score) : `${score} ${unit}`,
  link(`m/${match}`, "Replay"),
];

/** @param {string} game @returns {Promise<Screen>} */
export async function ranks(game) {
  const path = `games/${encodeURIComponent(game)}`;
  const query = new URLSearchParams(location.search);
  const isOfBots = query.has("bots");
  /** @param {string} [more] */
  const seasonOf = (more = "") => paged(`${path}/league?bots=${isOfBots}&${more}`, "players");
  const [ratings, { records }, { info }, thisSeason] = await Promise.all([
    paged(`${path}/leaderboard?bots=${isOfBots}`, "players"),
    client.call("GET", `${path}/records?bots=${isOfBots}`),
    loadGame(game),
    seasonOf(),
  ]);
  /** @param {string} name */
  const leagueOf = (name) => seasonOf(`league=${encodeURIComponent(name)}`);
  /** @type {string[]} */
  const leagues = thisSeason.leagues ?? [];
  let [month, league] = [thisSeason, leagues.length > 0 && (await leagueOf(leagues[0]))];
  const isRated = !info?.cooperative;
  /** What the controls show. The tables follow when they have loaded. */
  const chosen = { month: thisSeason.season, league: leagues[0] };
  /** @param {{ target: HTMLInputElement }} event */
  function chooseMonth({ target }) {
    const name = (chosen.month = target.value);
    // A year that is half typed is not valid.
    if (!name || !target.validity.valid) return;
    seasonOf(`season=${encodeURIComponent(name)}`)
      .then((found) => name === chosen.month && (month = found), report)
      .finally(update);
  }
  /** @param {string} name */
  const chooseLeague = (name) =>
    leagueOf((chosen.league = name))
      .then((found) => name === chosen.league && (league = found), report)
      .finally(update);
  const leaguePanel = () =>
    panel(
      "Leagues",
      select(
        "League",
        leagues.map((name) => [name, name]),
        chosen.league,
        chooseLeague,
      ),
      standings(league, "points", "Nobody has played one of its rounds."),
    );
  const heading = `${title(game)} ranks${isOfBots ? " of bots" : ""}`;
  const otherTables = link(
    `?ranks=${encodeURIComponent(game)}${isOfBots ? "" : "&bots"}`,
    isOfBots ? "People" : "Bots",
    { class: "button end" },
  );
  function columns() {
    const unrated = `Nobody has one yet. It takes a match against another ${isOfBots ? "bot account" : "player"}.`;
    const season = panel(
      "Season",
      input("Month", {
        type: "month",
        min: "2000-01",
        max: "9999-12",
        value: chosen.month,
        onchange: chooseMonth,
      }),
      standings(month, "points", "Nobody has played one of its events."),
    );
    const rows = records.map(recordRow);
    const best = dataTable(
      ["Board", "#", "Player", "Best", "Match"],
      rows,
      "None has been set yet.",
    );
    return el(
      "div.columns",
      isRated && panel("Ratings", standings(ratings, "rating", unrated)),
      el("div.stack", league && leaguePanel(), season, panel("Records", best)),
    );
  }
  return {
    title: () => `${heading} · Turnpike`,
    render: () => [header(el("h1", heading), otherTables), el("main.lobby", columns())],
  };
}

/** @param {Played} result */
function resultText({ quit, won, place, seats }) {
  if (quit || won) return quit ? "Quit" : "Won";
  return place === null || place === 1 ? "No win" : `${ordinal(place)} of ${seats}`;
}

/** @param {string} name @returns {Promise<Screen>} */
export async function player(name) {
  const history = await paged(`history?name=${encodeURIComponent(name)}`, "results");
  const ratingRow = (/** @type {Rating} */ each) => [
    link(`?ranks=${each.game}`, title(each.game)),
    each.rating,
    each.played,
    each.won,
  ];
  const resultRow = (/** @type {Played} */ result) => [
    dateTime(result.ended_ms),
    result.event ?? title(result.game),
    [resultText(result), el("div.quiet", ratingText(result))],
    result.match && link(`m/${result.match}?replay`, "Replay"),
  ];
  function tables() {
    const ratings = dataTable(
      ["Game", "Rating", "Played", "Won"],
      history.ratings.map(ratingRow),
      "No rated match yet.",
    );
    const results = dataTable(
      ["Ended", "Game", "Result", "Match"],
      history.results.map(resultRow),
      "No match has been played to its end.",
    );
    return [panel("Ratings", ratings), panel("History", results, history.more())];
  }
  const isAnother = Boolean(client.token) && history.account !== account()?.id;
  const action = isStaff()
    ? link(`?console=accounts&account=${history.account}`, "Moderate", { class: "button end" })
    : button("Report the name", () => runAction(() => reportName(history.name)), { class: "end" });
  const heading = el("h1", el("bdi", history.name), history.bot && " (a bot account)");
  return {
    title: () => `${history.name} · Turnpike`,
    render: () => [header(heading, isAnother && action), el("main.lobby", tables())],
  };
}
