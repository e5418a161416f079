// A match as the developer sees it: every turn's state and all that each seat was sent.

import { client, report, root, update } from "../app.js";
import { Client, Failure } from "../turnpike.js";
/** @import { Match, Resolved, Submission } from "../protocol.js" */

/** @typedef {{ orders: Submission[], state: unknown, time_left_ms: number[], is_over: boolean, sent: (Resolved & { view: unknown })[] }} DevTurn */
/** @typedef {{ game: string, seats: number, bots: number, options: unknown, seed?: string }} Setup */

/** The longest that the server allows, so that no stand-in plays while the developer reads. */
const TURN_MS = 14 * 24 * 60 * 60 * 1000;

/** Each seat has an account that any tab can log in to. The link's secret is what guards them. @param {number} seat */
async function playerOf(seat) {
  const [player, login] = [new Client(root), { name: `Seat ${seat}`, password: "development" }];
  const register = () => player.call("POST", "accounts", login);
  player.token = (await player.call("POST", "sessions", login).catch(register)).token;
  return player;
}

/** By seat. They are kept, as a login takes much of the time that a reload may. @type {Client[]} */
const players = [];

/** @param {number} count */
const playersOf = (count) =>
  Promise.all(
    Array.from({ length: count }, async (_, seat) => (players[seat] ??= await playerOf(seat))),
  );

/** Returns the new match's code. @param {Setup} setup @returns {Promise<string>} */
export async function startMatch(setup) {
  const players = await playersOf(Math.max(1, setup.seats - setup.bots));
  const create = (/** @type {object} */ times) =>
    players[0].call("POST", "matches", { ...setup, ...times });
  const { code } = await create({ turn_ms: TURN_MS }).catch((error) => {
    // The game may refuse such long turns.
    if (error instanceof Failure && error.code === "invalid_options") return create({});
    throw error;
  });
  for (const player of players.slice(0, setup.seats - setup.bots))
    await player.call("POST", `matches/${code}/seats`);
  return code;
}

export class Session {
  /** From the start, which is turn 0. @type {DevTurn[]} */
  turns = [];
  /** @type {unknown} */
  scene;
  #isLoading = false;
  #isBehind = false;
  #connection;

  /** @param {string} code */
  static async open(code) {
    /** @type {Match} */
    const match = await client.call("GET", `matches/${encodeURIComponent(code)}`);
    const players = await playersOf(
      match.seats.filter((each) => each.occupant === "player").length,
    );
    const session = new Session(
      match,
      players.map((player) => player.token),
    );
    await session.#load();
    return session;
  }

  /** @param {Match} match @param {(string | undefined)[]} tokens By seat. A bot has none. */
  constructor(match, tokens) {
    this.match = match;
    this.tokens = tokens;
    this.#connection = new Client(root).follow(match.id, {
      hear: ({ type }) => (type === "prompt" || type === "over") && this.#load().catch(report),
    });
  }

  async #load() {
    this.#isBehind = true;
    if (this.#isLoading) return;
    this.#isLoading = true;
    try {
      while (this.#isBehind) {
        this.#isBehind = false;
        const { scene, turns } = await client.call(
          "GET",
          `dev/matches/${this.match.id}/turns?from=${this.turns.length}`,
        );
        [this.scene, this.turns] = [scene, [...this.turns, ...turns]];
        update();
      }
    } finally {
      this.#isLoading = false;
    }
  }

  /** Copies the match up to a turn, and returns the copy's code. @param {number} turn @returns {Promise<string>} */
  async fork(turn) {
    return (await client.call("POST", `dev/matches/${this.match.id}/forks`, { turn })).code;
  }

  close() {
    this.#connection.close();
  }
}
