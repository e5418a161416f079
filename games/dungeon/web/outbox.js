// The orders that a player has given and that have not played yet.

/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import { Orders } from "./common.js" */

export class Outbox {
  #turn = 0;
  /**
   * Each keeps the turn whose view it answered. On a clock, that is what stops it from counting twice.
   * @type {{ id?: number, turn: number, orders: Orders, isStored: boolean }[]}
   */
  #sent = [];
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
  }

  get vote() {
    return this.#sent.findLast(({ orders }) => orders.vote)?.orders.vote;
  }

  /** @param {number} hero */
  hasActionFor(hero) {
    return this.#sent.some(({ orders }) => orders.actions?.some((action) => action.actor === hero));
  }

  /** @param {Orders} orders */
  send(orders, turn = this.#turn) {
    const id = this.#context.send({ type: "orders", turn, orders, ready: true });
    // A vote replaces the last.
    this.#sent = [
      ...this.#sent.filter((each) => !each.orders.vote),
      { id, turn, orders, isStored: false },
    ];
  }

  /** @param {Message} message @param {boolean} isOnClock */
  onMessage(message, isOnClock) {
    if (message.type === "prompt") {
      const unanswered = this.#sent.filter(
        ({ isStored, turn }) => !isStored && (isOnClock || turn === message.turn),
      );
      this.#turn = message.turn;
      this.#sent = message.orders
        ? [{ turn: message.turn, orders: message.orders, isStored: true }]
        : [];
      for (const { orders, turn } of unanswered) this.send(orders, turn);
    } else if (message.type === "accepted") {
      for (const each of this.#sent) each.isStored ||= each.id === message.id;
    } else if (message.type === "error" && message.code !== "unavailable") {
      this.#sent = this.#sent.filter((each) => each.isStored || each.id !== message.id);
    }
  }
}
