// A player's orders for a turn that waits. Changes go to the server as drafts, which allies see, which
// count at the deadline, and which a reload gets back.

/** @import { MatchContext } from "../games.js" */
/** @import { Message } from "../turnpike.js" */

/**
 * A drag makes many changes, and each draft is a write to the database. So a draft waits for a rest,
 * but for no longer than `most`. Allies should see it soon. Otherwise it only guards against a crash.
 */
const DRAFT_WAIT_MS = { seen: { rest: 300, most: 1500 }, unseen: { rest: 1500, most: 5000 } };
const DRAFT_GAP_NEAR_THE_DEADLINE_MS = 100;
const DEADLINE_NEAR_MS = 2000;
/** After these, the page may never run again. */
const LEAVING_EVENTS = ["pagehide", "visibilitychange"];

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
  /** When the oldest change that has not been sent was made. @type {number | undefined} */
  #unsentSinceMs;
  #sentMs = -Infinity;
  #deadlineMs = Infinity;
  /** Whether the turn is known to wait for this seat. It does not for one that is ready, or away. */
  #isAwaited = false;
  #timer = 0;
  #context;
  #blank;
  #hasAllies;

  /**
   * @param {MatchContext} context @param {() => Orders} blank The orders that a turn starts with.
   * @param {() => boolean} hasAllies Whether another player may be shown the drafts.
   */
  constructor(context, blank, hasAllies = () => true) {
    this.#hasAllies = hasAllies;
    this.#context = context;
    this.#blank = blank;
    this.orders = this.#stored = blank();
  }

  get isStored() {
    return this.#unsentSinceMs === undefined && !this.#context.connection.isPending(this.#lastId);
  }

  /** @param {Message} message */
  onMessage(message) {
    const { seat } = this.#context;
    if (message.type === "prompt") {
      // After instant orders, the same wait may go on under a new turn's number.
      if (this.turn < (message.first_turn ?? message.turn)) this.#endTurn();
      const hasChanges = !this.isStored;
      this.#stored = message.orders ?? this.#blank();
      [this.turn, this.isOpen] = [message.turn, seat !== null];
      this.#deadlineMs = performance.now() + (message.ms_left ?? Infinity);
      this.#isAwaited = message.waiting.includes(seat ?? -1);
      if (hasChanges) return;
      this.orders = this.#stored;
      this.ready = Boolean(message.orders) && !this.#isAwaited;
    } else if (message.type === "resolved" && message.instant) {
      this.allies.clear();
    } else if (message.type === "resolved" || message.type === "over") {
      this.#endTurn();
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
    [this.orders, this.ready] = [orders, false];
    const now = performance.now();
    const since = (this.#unsentSinceMs ??= now);
    const { rest, most } = DRAFT_WAIT_MS[this.#hasAllies() ? "seen" : "unseen"];
    const lastChance = Math.max(
      this.#deadlineMs - DEADLINE_NEAR_MS,
      this.#sentMs + DRAFT_GAP_NEAR_THE_DEADLINE_MS,
    );
    const dueMs = Math.min(now + rest, since + most, lastChance);
    if (!this.#isAwaited || dueMs <= now) return this.#send();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#send, dueMs - now);
    for (const event of LEAVING_EVENTS) addEventListener(event, this.#send);
  }

  /** Sends the orders as final. */
  commit(orders = this.orders) {
    if (!this.isOpen) return;
    [this.orders, this.ready] = [orders, true];
    this.#send();
  }

  close() {
    if (this.#unsentSinceMs !== undefined) this.#send();
    this.#endTurn();
  }

  #endTurn() {
    this.#cancelDraft();
    [this.isOpen, this.ready, this.#lastId] = [false, false, 0];
    this.#sent.clear();
    this.allies.clear();
  }

  #cancelDraft() {
    this.#unsentSinceMs = undefined;
    clearTimeout(this.#timer);
    for (const event of LEAVING_EVENTS) removeEventListener(event, this.#send);
  }

  #send = () => {
    const { turn, orders, ready } = this;
    this.#cancelDraft();
    [this.#sentMs, this.#isAwaited] = [performance.now(), !ready];
    this.#lastId = this.#context.connection.submit({ type: "orders", turn, orders, ready });
    this.#sent.set(this.#lastId, orders);
  };
}
