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
  /** @type {Orders} */
  #stored;
  /** What awaits an answer, by id. @type {Map<number | undefined, Orders>} */
  #sent = new Map();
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
    return this.#sent.size === 0 && !this.#isUnsent;
  }

  /** @param {Message} message */
  onMessage(message) {
    const { seat } = this.#context;
    if (message.type === "prompt") {
      const isLacking = message.turn === this.turn && !this.isStored;
      this.#stored = message.orders ?? this.#blank();
      this.#sent.clear();
      [this.turn, this.isOpen] = [message.turn, seat !== null];
      if (isLacking) return this.#send();
      this.orders = this.#stored;
      this.ready = Boolean(message.orders) && !message.waiting.includes(seat ?? -1);
    } else if (message.type === "resolved" || message.type === "over") {
      this.close();
    } else if (message.type === "draft") {
      if (message.orders) this.allies.set(message.seat, message.orders);
      else this.allies.delete(message.seat);
    } else if (message.type === "accepted") {
      this.#stored = this.#sent.get(message.id) ?? this.#stored;
      this.#sent.delete(message.id);
    } else if (
      message.type === "error" &&
      this.#sent.has(message.id) &&
      message.code !== "unavailable"
    ) {
      this.#sent.delete(message.id);
      if (this.isStored) [this.orders, this.ready] = [this.#stored, false];
    }
  }

  /** Changing orders takes readiness back. @param {Orders} orders */
  change(orders) {
    if (!this.isOpen) return;
    [this.orders, this.ready, this.#isUnsent] = [orders, false, true];
    if (!this.#timer) this.#pace();
  }

  commit() {
    if (!this.isOpen) return;
    this.ready = true;
    this.#send();
  }

  close() {
    clearTimeout(this.#timer);
    [this.isOpen, this.ready, this.#isUnsent, this.#timer] = [false, false, false, 0];
    this.#sent.clear();
    this.allies.clear();
  }

  #pace() {
    this.#timer = this.#isUnsent ? setTimeout(() => this.#pace(), DRAFT_GAP_MS) : 0;
    if (this.#isUnsent) this.#send();
  }

  #send() {
    const { turn, orders, ready } = this;
    this.#sent.set(this.#context.send({ type: "orders", turn, orders, ready }), orders);
    this.#isUnsent = false;
  }
}
