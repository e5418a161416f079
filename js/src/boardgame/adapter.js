// Makes a boardgame.io game into a Turnpike script. Each of its actions is one turn, which is instant
// unless the match waits for that player alone.

import { nameOf } from "./name.js";
import { activeIn, rulesOf } from "./rules.js";
/** @import { Action, Settings } from "../../types/boardgame.js" */
/** @import { Game, Report, Status } from "../../types/game.js" */
/** @import { Table } from "./rules.js" */

/**
 * @typedef {object} State
 * @property {Table} table
 * @property {number[]} bots
 * @property {number[] | null} due While this is set, the match waits for these bots and for no player.
 * @property {number} instants The instant turns since the last other one.
 * @property {number} idle The turns since anyone last acted.
 */

/** @typedef {{ report: Report, trial?: boolean, refuse: (why: string) => never }} Turn */

const DAY_MS = 24 * 60 * 60 * 1000;
const USUAL_SEATS_MAX = 32;
/** The server limits a seat's instant orders between two other turns, so an empty one is played this often. */
const INSTANTS_MAX = 500;
/** Skipping the players who have left does not move every game on. */
const IDLE_TURNS_MAX = 100;
const BOT_TRIES_MAX = 50;
const CHOICES_MAX = 200;

/** A copy that is as it would be after being stored. @param {Table} table @returns {Table} */
const reparsed = (table) => JSON.parse(JSON.stringify(table));

/** @param {Table} table */
function activeSeats({ ctx }) {
  const active = ctx.activePlayers || { [ctx.currentPlayer]: null };
  const seats = [];
  for (let seat = 0; seat < ctx.numPlayers; seat++)
    if (Object.hasOwn(active, seat)) seats.push(seat);
  return seats;
}

/** @param {State} state */
const waitingIn = ({ table, due }) =>
  due ? activeSeats(table).filter((seat) => due.includes(seat)) : activeSeats(table);

/** Reads the usual forms of `ctx.gameover`. Any other is a draw. @param {any} gameover @param {number} seats @returns {Status} */
function outcomeOf(gameover, seats) {
  const all = Array.from({ length: seats }, (_, seat) => seat);
  const among = (/** @type {unknown} */ ids) =>
    all.filter((seat) => [ids].flat().some((id) => `${id}` === `${seat}`));
  const { winner, winners = winner, loser, losers = loser, scoreboard } = Object(gameover);
  const listed =
    Array.isArray(scoreboard) &&
    Object.fromEntries(scoreboard.map((each) => [each?.playerID, each?.score]));
  const scores = Object(gameover).scores ?? listed;
  const [named, beaten] = [among(typeof gameover === "object" ? winners : gameover), among(losers)];
  const won =
    named.length === 0 && beaten.length > 0 ? all.filter((seat) => !beaten.includes(seat)) : named;
  if (won.length === 0 && all.every((seat) => Number.isFinite(scores?.[seat])))
    return { scores: all.map((seat) => scores[seat]) };
  return {
    scores: all.map((seat) => Number(won.includes(seat))),
    winners: won,
    reason: won.length ? "finished" : "draw",
  };
}

/** Everyone is sent the log without redacted arguments, and their own player gets it whole. @param {Report} report @param {any[]} log */
function tell(report, log) {
  const hidden = (/** @type {any} */ { redact, ...entry }) =>
    redact
      ? { ...entry, action: { ...entry.action, payload: { ...entry.action.payload, args: null } } }
      : entry;
  report.tell("everyone", { kind: "log", entries: log.map(hidden) });
  const owner = log.find((entry) => entry.redact)?.action.payload.playerID;
  if (owner !== undefined) report.tell(Number(owner), { kind: "own_log", entries: log });
}

/** @template T @param {() => T} work @returns {T | undefined} */
function unlessItFails(work) {
  try {
    return work();
  } catch (error) {
    // Whether memory runs out depends on more than this match, so that must not change a result.
    if (error === null || String(error).endsWith("out of memory")) throw error;
    console.log(error);
    return undefined;
  }
}

/** @param {any} definition @param {Settings} [settings] @returns {Game<State, unknown, Action>} */
export function fromBoardgame(definition, { scores, ...settings } = {}) {
  const rules = rulesOf(definition);
  const { game } = rules;
  const hasBots = Boolean(game.ai?.enumerate);

  /** A bot is asked only when no player is waited for, so active bots get a turn after each player's action. @param {State} state */
  function giveBotsATurn(state) {
    const active = hasBots && state.bots.length > 0 ? activeSeats(state.table) : [];
    const bots = active.filter((seat) => state.bots.includes(seat));
    const isMixed = bots.length > 0 && bots.length < active.length;
    state.due = isMixed ? bots : state.instants >= INSTANTS_MAX ? [] : null;
  }

  /** @param {State} state @param {number} seat @param {Action} orders @param {Turn} turn */
  function apply(state, seat, orders, { report, trial, refuse }) {
    const play = (/** @type {Table} */ table) => rules.play(table, `${seat}`, orders);
    // Since its trial, another move of this turn or `Math.random` may have made it illegal.
    const played = trial ? play(state.table) : unlessItFails(() => play(reparsed(state.table)));
    if (typeof played === "object") {
      [state.table, state.idle] = [played.table, 0];
      tell(report, played.log);
    } else if (trial) refuse(`${played}`);
    else report.tell(seat, { kind: "refused", why: played ?? "the game failed on that move" });
    if (!state.bots.includes(seat)) return giveBotsATurn(state);
    const due = state.due?.filter((bot) => bot !== seat) ?? [];
    state.due = due.length > 0 ? due : null;
  }

  /** @param {State} state @param {Report} report */
  function skip(state, report) {
    const [{ turn }, seats] = [state.table.ctx, activeSeats(state.table)];
    // A client's event can leave no real player active, which must not stall the match.
    for (const id of seats.length > 0 ? seats.map(String) : [null]) {
      const { table } = state;
      if (table.ctx.turn !== turn || (id !== null && !activeIn(table).includes(id))) continue;
      const played = unlessItFails(() => rules.skip(reparsed(table), id));
      if (typeof played !== "object") continue;
      state.table = played.table;
      tell(report, played.log);
    }
    giveBotsATurn(state);
  }

  /** Many a `playerView` was never run for a spectator. @param {Table} table @param {number | null} seat */
  function view(table, seat, viewOf = rules.viewsOf(table)) {
    if (seat !== null) return viewOf(`${seat}`);
    return (
      unlessItFails(() => viewOf(null)) ?? {
        G: null,
        ctx: table.ctx,
        plugins: {},
        _stateID: table._stateID,
      }
    );
  }

  /** @type {Partial<Game<State, unknown, Action>>} */
  const withBots = {
    botWithState({ state, seat, dice }) {
      const listed = dice.shuffle(rules.enumerate(reparsed(state.table), `${seat}`));
      let [error, isAnyRefused] = [/** @type {unknown} */ (undefined), false];
      for (const action of listed.slice(0, BOT_TRIES_MAX).filter((each) => !rules.check(each))) {
        try {
          if (typeof rules.play(reparsed(state.table), `${seat}`, action) === "object")
            return action;
          isAnyRefused = true;
        } catch (thrown) {
          error = thrown;
        }
      }
      if (error !== undefined && !isAnyRefused) throw error;
      return undefined;
    },

    choices({ state, seat }) {
      if (!activeSeats(state.table).includes(seat)) return [];
      // From the seat's own view, so that the list gives nothing away.
      const listed = unlessItFails(() => rules.enumerate(view(state.table, seat), `${seat}`)) ?? [];
      return listed.slice(0, CHOICES_MAX).map((orders) => ({
        label: `${orders.move ?? orders.event}(${[orders.args ?? []]
          .flat()
          .map((each) => JSON.stringify(each))
          .join(", ")})`,
        orders,
      }));
    },
  };

  return {
    name: nameOf(game.name),
    seats: [game.minPlayers ?? 1, game.maxPlayers ?? USUAL_SEATS_MAX],
    turnMs: 14 * DAY_MS,
    // These games were written for an engine that is many times faster.
    cpuMs: 10_000,
    // Setting the reducer up costs more than a move does.
    reuseModule: true,
    checkByPlaying: true,
    looseJson: true,
    ...(hasBots && withBots),

    setup({ options, seats, entrants, dice, refuse }) {
      const problem = game.validateSetupData?.(options.setupData, seats);
      if (problem !== undefined) refuse(problem);
      const bots = entrants.filter(({ by }) => by === "bot").map(({ seat }) => seat);
      const state = {
        table: rules.start(seats, options.setupData, dice.uuid()),
        bots,
        due: null,
        instants: 0,
        idle: 0,
      };
      giveBotsATurn(state);
      return state;
    },

    status({ state, seats }) {
      const { G, ctx } = state.table;
      if (ctx.gameover !== undefined)
        return scores ? { scores: scores({ G, ctx }) } : outcomeOf(ctx.gameover, seats);
      if (state.idle >= IDLE_TURNS_MAX)
        return { scores: Array(seats).fill(0), winners: [], reason: "stalled" };
      return { waiting: waitingIn(state) };
    },

    isInstant: ({ seat, waiting }) => waiting.length !== 1 || waiting[0] !== seat,

    check: ({ orders }) => rules.check(orders),

    resolveInstant({ state, seat, orders, report, trial, refuse }) {
      state.instants++;
      apply(state, seat, orders, { report, trial, refuse });
    },

    resolve({ state, moves, report, trial, refuse }) {
      const wasDue = state.due !== null;
      [state.due, state.instants, state.idle] = [null, 0, state.idle + 1];
      for (const { seat, orders } of moves)
        if (orders) apply(state, seat, orders, { report, trial, refuse });
      if (!wasDue && moves.every(({ orders }) => !orders)) skip(state, report);
    },

    view: ({ state, seat }) => view(state.table, seat),

    views({ state: { table }, seats }) {
      const viewOf = rules.viewsOf(table);
      const all = [];
      for (let seat = 0; seat < seats; seat++) all.push(view(table, seat, viewOf));
      return [...all, view(table, null, viewOf)];
    },
    ...settings,
  };
}
