// A client for a Turnpike server: its HTTP routes, and a socket that resumes by itself. It imports
// nothing and touches no page, so any page can use it:
//
//   const client = new Client();
//   client.token = (await client.call("POST", "guests")).token;
//   const connection = client.follow(code, { hear(message) {} });

/** @typedef {{ id: string, name: string, guest: boolean }} Account */
/** @typedef {{ seat: number, occupant: "empty" | "player" | "bot", name: string | null, account: string | null, reserved_for?: string, party: any }} SeatInfo */
/** @typedef {{ reason: string, standings: { seat: number, place: number, won: boolean }[] }} Outcome */
/**
 * @typedef {object} Match
 * @property {string} id
 * @property {string} code
 * @property {string} link
 * @property {string} game
 * @property {"open" | "running" | "over"} status
 * @property {number} turn
 * @property {number[]} waiting
 * @property {boolean} seed_chosen
 * @property {boolean} private
 * @property {boolean} rated
 * @property {string | null} creator
 * @property {{ name: string, starts_ms: number } | null} event
 * @property {number | null} turn_ms
 * @property {SeatInfo[]} seats
 * @property {any} options
 * @property {Outcome | null} outcome
 * @property {string | null} rematch
 * @property {Record<string, string>} [moved] By account, the heat that an entrant was moved to.
 */
/**
 * @template [View=any]
 * @typedef {{ type: "prompt", turn: number, ms_left: number | null, waiting: number[], away?: number[], resigned?: number[], view: View, orders: any }} Prompt
 */
/**
 * @template [Event=any]
 * @typedef {{ type: "resolved", turn: number, frames?: any, events: Event[] }} Resolved
 */
/** @typedef {{ type: "chat", name: string, text: string, seat: number | null, account: string, line: string, sent_ms: number }} Chat */
/**
 * What the server sends. The fields of type `any` belong to the game.
 * @template [View=any], [Event=any]
 * @typedef {{ id?: number } & (Prompt<View> | Resolved<Event> | Chat
 *   | { type: "welcome" | "match", match: Match, seat: number | null }
 *   | { type: "scene", scene: any }
 *   | { type: "accepted", turn: number }
 *   | { type: "preview", turn: number, preview: any }
 *   | { type: "answer", turn: number, answer: any }
 *   | { type: "draft", turn: number, seat: number, orders: any, ready: boolean }
 *   | { type: "waiting", turn: number, waiting: number[] }
 *   | { type: "resigned", turn: number, seat: number }
 *   | { type: "pong" }
 *   | { type: "over", view: View | null, outcome: Outcome }
 *   | { type: "error", code: string, message: string })} Message
 */
/**
 * @typedef {{ type: "orders", turn: number, orders: unknown, ready?: boolean }
 *   | { type: "preview", turn: number, orders: unknown }
 *   | { type: "ask", turn: number, question: unknown }
 *   | { type: "chat", text: string } | { type: "resign" | "back" | "ping" }} Request
 */
/** @typedef {"connecting" | "up" | "lost" | "ended"} Link */
/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} hear
 * @property {(link: Link) => void} [linked]
 * @property {number} [after] The last turn that is not wanted.
 */

const TRIES = 5;
const RETRY_MS = { first: 200, most: 2000 };
/** A bad token, and a seat that another socket has taken. */
const FINAL_CLOSES = [1008, 4000];
/** A page cannot see the server's own pings, so it sends one after this much quiet, or sooner when an answer or a turn is due. */
const PING_AFTER_MS = { quiet: 5000, overdue: 1500 };
/** A socket that does not answer in this time is replaced. */
const ANSWER_WAIT_MS = { hello: 10_000, ping: 3000 };
/** A `Date` header has whole seconds, so a smaller difference is not the clock's. */
const CLOCK_ERROR_MS_MIN = 3000;
const PING_ID = -1;

/** So that the clients of a server that has restarted do not all come back together. @param {number} ms */
const withJitter = (ms) => ms * (0.5 + Math.random() / 2);

/** A refusal by the server, or `unavailable` when it cannot be reached. */
export class Failure extends Error {
  /** @param {string} code @param {string} message @param {boolean} [banned] */
  constructor(code, message, banned = false) {
    super(message);
    this.code = code;
    this.banned = banned;
  }
}

export class Client {
  #clockOffsetMs = 0;

  /**
   * @param {string | URL} [server] By default, the one that this module was imported from.
   * @param {string} [token]
   */
  constructor(server = new URL("..", import.meta.url), token) {
    this.api = new URL("api/v1/", String(server).replace(/\/?$/, "/"));
    this.token = token;
  }

  /** Milliseconds since 1970 by the server's clock, as this machine's may be wrong. */
  now() {
    return Date.now() + this.#clockOffsetMs;
  }

  /**
   * Calls a route and gives its JSON.
   * @param {"GET" | "POST" | "DELETE"} method @param {string} path @param {unknown} [body]
   * @returns {Promise<any>}
   */
  async call(method, path, body) {
    return (await this.request(method, path, body)).json();
  }

  /**
   * A request that may have been lost is repeated under one key, so that it takes effect once.
   * @param {"GET" | "POST" | "DELETE"} method @param {string} path @param {unknown} [body]
   */
  async request(method, path, body) {
    const headers = new Headers(this.token ? { Authorization: `Bearer ${this.token}` } : {});
    // `randomUUID` is missing from pages that come over plain HTTP.
    if (method === "POST")
      headers.set("Idempotency-Key", crypto.getRandomValues(new Uint32Array(4)).join("-"));
    for (let tries = 1; ; tries++) {
      const options = {
        method,
        headers,
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(30_000),
      };
      const response = await fetch(new URL(path, this.api), options).catch(() => null);
      const offsetMs = Date.parse(response?.headers.get("Date") ?? "") - Date.now();
      if (!Number.isNaN(offsetMs))
        this.#clockOffsetMs = Math.abs(offsetMs) < CLOCK_ERROR_MS_MIN ? 0 : offsetMs;
      if (response?.ok) return response;
      const failure = await response?.json().catch(() => null);
      const { code = "unavailable", message = "The server cannot be reached." } = failure ?? {};
      if (code !== "unavailable" || tries === TRIES)
        throw new Failure(code, message, failure?.banned);
      await new Promise((wake) => setTimeout(wake, withJitter(RETRY_MS.first * 2 ** tries)));
    }
  }

  /** @param {string} match An id or a code. @param {Listener} listener */
  follow(match, listener) {
    const url = new URL(`matches/${encodeURIComponent(match)}/ws`, this.api);
    url.protocol = url.protocol.replace("http", "ws");
    return new Connection(url, this.token, listener);
  }
}

/**
 * Follows a match. After a break it misses no turn and repeats none, and the server prompts again.
 * What was sent and not answered may be lost, so answer every prompt that waits for you.
 */
export class Connection {
  /** @type {Link} */
  link = "connecting";
  /** @type {WebSocket | undefined} */
  #socket;
  #lastId = 0;
  #failures = 0;
  #timer = 0;
  /** When the next ping is due. It is in the past while one awaits its answer. */
  #pingMs = 0;
  #deadlineMs = 0;
  #url;
  #token;
  #listener;
  #after;

  /** @param {URL} url @param {string | undefined} token @param {Listener} listener */
  constructor(url, token, listener) {
    this.#url = url;
    this.#token = token;
    this.#listener = listener;
    this.#after = listener.after;
    this.#open();
  }

  /**
   * Gives the `id` that the answer will repeat. While the link is down, nothing is sent.
   * @param {Request} request
   */
  send(request) {
    const id = ++this.#lastId;
    if (this.link !== "up") return id;
    this.#socket?.send(JSON.stringify({ ...request, id }));
    const dueMs = performance.now() + PING_AFTER_MS.overdue;
    if (dueMs < this.#pingMs) this.#pingAt(dueMs);
    return id;
  }

  close() {
    this.#drop();
    this.link = "ended";
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.#url));
    socket.onopen = () =>
      socket.send(JSON.stringify({ type: "hello", token: this.#token, after: this.#after }));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#lose(FINAL_CLOSES.includes(code));
    this.#later(ANSWER_WAIT_MS.hello, () => this.#lose(false));
  }

  /** @param {number} ms */
  #pingAt(ms) {
    this.#pingMs = ms;
    this.#later(ms - performance.now(), () => {
      this.#socket?.send(JSON.stringify({ type: "ping", id: PING_ID }));
      this.#later(ANSWER_WAIT_MS.ping, () => this.#lose(false));
    });
  }

  /** @param {Message} message */
  #receive(message) {
    const now = performance.now();
    if (message.type === "prompt") this.#deadlineMs = now + (message.ms_left ?? Infinity);
    const turnIsDueMs = this.#deadlineMs > now ? this.#deadlineMs : Infinity;
    this.#pingAt(Math.min(now + PING_AFTER_MS.quiet, turnIsDueMs + PING_AFTER_MS.overdue));
    if (message.id === PING_ID) return;
    if (message.type === "resolved") this.#after = message.turn;
    if (message.type === "prompt") this.#after ??= message.turn - 1;
    if (message.type === "welcome") {
      if (message.match.status === "open") this.#after ??= 0;
      this.#failures = 0;
      this.#become("up");
    }
    this.#listener.hear(message);
  }

  /** @param {boolean} isFinal */
  #lose(isFinal) {
    this.#drop();
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.most);
    if (!isFinal) this.#later(withJitter(wait), () => this.#open());
    this.#become(isFinal ? "ended" : "lost");
  }

  #drop() {
    clearTimeout(this.#timer);
    if (this.#socket)
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  /** @param {number} ms @param {() => void} action */
  #later(ms, action) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, ms);
  }

  /** @param {Link} link */
  #become(link) {
    this.link = link;
    this.#listener.linked?.(link);
  }
}
