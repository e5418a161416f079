// A match of drift as its eight players see it, on any server.
import { EventEmitter, once } from "node:events";
import { PLAYERS, TICKS, orderStream, simulate, startingGrid } from "./drift.js";

/** @import { Frames, Order } from "./drift.js" */

/**
 * @typedef {object} Context The same before and after a restart.
 * @property {number} port Loopback port for the server to listen on.
 * @property {string} dir Empty folder for the server's data, removed afterwards.
 * @property {string} variant The value of --variant.
 * @property {string} [db] The value of --db.
 *
 * @typedef {object} Player
 * @property {(turn: number, order: Order, onAck?: () => void) => void} order
 *   Sends an order. Calls `onAck`, if given, when the server shows that it took it.
 * @property {() => Promise<{turn: number, ordered: boolean}>} status
 *   The server's open turn (from 0), and whether it holds this seat's order for it.
 *
 * @typedef {(turn: number, frames: Frames) => void} OnTurn
 *
 * @typedef {object} Adapter
 * @property {(context: Context) => (string | number)[]} command
 *   The server's own program and no wrapper, as this is the process that is measured and killed.
 * @property {(context: Context) => Promise<any[]>} createMatch One ticket for each seat.
 * @property {(context: Context, ticket: any, onTurn: OnTurn) => Promise<Player>} connect
 *   Takes a seat, or takes it again after a restart. Rejects if the match is gone.
 *
 * @typedef {{adapter: Adapter, context: Context}} Side
 */

export const SEATS = [...Array(PLAYERS).keys()];

export class Match {
  /** @type {Player[]} */
  players = [];
  turn = 0;
  /** Turns that at least one player has been shown. */
  turnsSeen = 0;
  /** Orders acknowledged, by seat. Counted only where `send` asks for it. */
  acked = SEATS.map(() => 0);
  #receipts = 0;
  #turns = new EventEmitter().setMaxListeners(0);
  #cars = startingGrid();
  /** @type {Order[]} */
  #orders = [];
  #lastOrderAt = 0;

  /** @param {any[]} tickets @param {number} seed */
  constructor(tickets, seed) {
    this.tickets = tickets;
    this.nextOrder = orderStream(seed);
  }

  /** @param {Side} side */
  async connect({ adapter, context }) {
    for (const [seat, ticket] of this.tickets.entries()) {
      this.players[seat] = await adapter.connect(context, ticket, (turn, frames) => {
        if (turn !== this.turn || frames?.length !== TICKS) throw new Error(`bad turn ${turn}`);
        this.turnsSeen = turn + 1;
        if (++this.#receipts < PLAYERS) return;
        this.#receipts = 0;
        this.turn++;
        this.#turns.emit("resolved", frames);
      });
    }
    return this;
  }

  /**
   * Sends orders back to back, by default from every seat.
   * @returns {Promise<Frames>} Once all eight players have them.
   */
  async send({ seats = SEATS, ack = false } = {}) {
    const { turn } = this;
    for (const seat of seats) {
      this.#orders[seat] = this.nextOrder();
      this.#lastOrderAt = performance.now();
      const onAck = ack ? () => (this.acked[seat] = turn + 1) : undefined;
      this.players[seat].order(turn, this.#orders[seat], onAck);
    }
    return (await once(this.#turns, "resolved"))[0];
  }

  /** Plays a whole turn, checks where it left the cars, and gives its latency in milliseconds. */
  async playTurn() {
    const got = (await this.send())[TICKS - 1].flat();
    const latency = performance.now() - this.#lastOrderAt;
    const { cars, frames } = simulate(this.#cars, this.#orders);
    this.#cars = cars;
    if (!frames[TICKS - 1].flat().every((value, i) => Math.abs(value - got[i]) < 0.01)) {
      throw new Error(`wrong positions after turn ${this.turn - 1}`);
    }
    return latency;
  }
}

/**
 * Creates and seats matches, ten at a time.
 * @param {Side} side
 * @param {number} count
 */
export async function seatMatches(side, count) {
  /** @type {Match[]} */
  const matches = [];
  let next = 0;
  const seatTheRest = async () => {
    while (next < count) {
      const index = next++;
      const tickets = await side.adapter.createMatch(side.context);
      matches[index] = await new Match(tickets, index).connect(side);
    }
  };
  await Promise.all(Array.from({ length: 10 }, seatTheRest));
  return matches;
}
