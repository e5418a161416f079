// A player's orders for a turn that waits. Changes go to the server as drafts, which allies see, which
// count at the deadline, and which a reload gets back.

/** @import { MatchContext } from "../games.js" */
/** @import { Message } from "../turnpike.js" */

/** A drag makes many changes, and each draft is a write to the database. */
const DRAFT_GAP_MS = 200;

/** @template Orders */
export class Plan {
  turn = 0;
  isOpen = false;
  ready = false;
  /** Allies' drafts, by seat. @type {Map<number, Orders>} */
  allies = new Map();
  /** What the server has accepted, to go back to after a refusal. @type {Orders} */
  #stored;
  /** The orders that this turn has submitted, by id. @type {Map<number | undefined, Orders>} */
  #sent = new Map();
  /** Ids start at 1. */
  #lastId = 0;
  #isUnsent = false;
  #timer = 0;
  #context;
  #blank;

  /** @param {MatchContext} context @param {() => Orders} blank The orders that a turn starts with. */
  constructor(context, blank) {
    this.#context = context;
    this.#blank = blank;
    this.orders = this.#stored = blank();
  }

  get isStored() {
    return !this.#isUnsent && !this.#context.connection.isPending(this.#lastId);
  }

  /** @param {Message} message */
  onMessage(message) {
    const { seat } = this.#context;
    if (message.type === "prompt") {
      const hasChanges = message.turn === this.turn && !this.isStored;
      this.#stored = message.orders ?? this.#blank();
      [this.turn, this.isOpen] = [message.turn, seat !== null];
      if (hasChanges) return;
      this.orders = this.#stored;
      this.ready = Boolean(message.orders) && !message.waiting.includes(seat ?? -1);
    } else if (message.type === "resolved" || message.type === "over") {
      this.close();
    } else if (message.type === "draft") {
      if (message.orders) this.allies.set(message.seat, message.orders);
      else this.allies.delete(message.seat);
    } else if (message.type === "accepted") {
      this.#stored = this.#sent.get(message.id) ?? this.#stored;
    } else if (message.type === "error" && message.id === this.#lastId && this.isStored) {
      [this.orders, this.ready] = [this.#stored, false];
    }
  }

  /** Changing orders takes readiness back. @param {Orders} orders */
  change(orders) {
    if (!this.isOpen) return;
    [this.orders, this.ready, this.#isUnsent] = [orders, false, true];
    if (!this.#timer) this.#throttle();
  }

  /** Sends the orders as final. */
  commit(orders = this.orders) {
    if (!this.isOpen) return;
    [this.orders, this.ready] = [orders, true];
    this.#send();
  }

  close() {
    clearTimeout(this.#timer);
    [this.isOpen, this.ready, this.#isUnsent, this.#timer] = [false, false, false, 0];
    this.#lastId = 0;
    this.#sent.clear();
    this.allies.clear();
  }

  #throttle() {
    this.#timer = this.#isUnsent ? setTimeout(() => this.#throttle(), DRAFT_GAP_MS) : 0;
    if (this.#isUnsent) this.#send();
  }

  #send() {
    const { turn, orders, ready } = this;
    this.#lastId = this.#context.connection.submit({ type: "orders", turn, orders, ready });
    this.#sent.set(this.#lastId, orders);
    this.#isUnsent = false;
  }
}
