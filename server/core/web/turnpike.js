// A client for a Turnpike server: its HTTP routes, and a socket that resumes by itself. It imports
// only types and touches no page, so any page can use it:
//
//   const client = new Client();
//   client.token = (await client.call("POST", "guests")).token;
//   const connection = client.follow(code, { hear(message) {} });

/** @import * as wire from "./protocol.js" */
/** @typedef {wire.Account} Account */
/** @typedef {wire.SeatInfo} SeatInfo */
/** @typedef {wire.Outcome} Outcome */
/** @typedef {wire.Match} Match */
/** @typedef {{ type: "chat" } & wire.Chat} Chat */
/** @template [View=any] @typedef {{ type: "prompt", view: View } & Omit<wire.Prompt, "view">} Prompt */
/** @template [Event=any] @typedef {{ type: "resolved", events: Event[] } & Omit<wire.Resolved, "events">} Resolved */
/** @template [View=any] @typedef {{ type: "over", view: View | null } & Omit<wire.Over, "view">} Over */
/**
 * What the server sends. The fields of type `any` belong to the game.
 * @template [View=any], [Event=any]
 * @typedef {{ id?: number } & (Prompt<View> | Resolved<Event> | Over<View>
 *   | Exclude<wire.ServerMessage, { type: "prompt" | "resolved" | "over" }>)} Message
 */
/** @typedef {Exclude<wire.ClientMessage, { type: "hello" }>} Request */
/** @typedef {Extract<Request, { type: "orders" | "undo" | "resign" }>} Submission */
/** @typedef {"connecting" | "up" | "lost" | "ended"} Link */
/**
 * @typedef {object} Listener
 * @property {(message: Message) => void} hear
 * @property {(link: Link) => void} [linked]
 * @property {number} [after] The last turn that is not wanted.
 * @property {boolean} [news] Whether to hear `news` of the account's other matches too.
 * @property {boolean} [watch] Whether to be a spectator even if the account has a seat.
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
const PACKED = { mark: 0xff, bytesMax: 16 * 1024 * 1024, dimensionsMax: 4, decimalsMax: 4 };
const MAGNITUDE_LIMIT = 2 ** 40;
const VARINT_BYTES_MAX = 7;
/** Holds a table's place while the text around it is parsed. No game's text can guess it. */
const TABLE_KEY = `table ${Math.random()}`;
const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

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

/** @param {string} why */
const damaged = (why) => new Failure("bad_message", `A packed message is damaged: ${why}.`);

class PackedReader {
  /** After the mark. */
  #at = 1;
  #bytes;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.#bytes = bytes;
  }

  get left() {
    return this.#bytes.length - this.#at;
  }

  varint() {
    for (let index = 0, value = 0, scale = 1; index < VARINT_BYTES_MAX; index++, scale *= 128) {
      const byte = this.#bytes[this.#at++];
      if (byte === undefined) throw damaged("it is cut short");
      value += (byte & 127) * scale;
      if (byte < 128) return value;
    }
    throw damaged("a number is too long");
  }

  /** @param {number} length */
  text(length) {
    if (length > this.left) throw damaged("it is cut short");
    return utf8.decode(this.#bytes.subarray(this.#at, (this.#at += length)));
  }

  /** @param {number} dimensions */
  table(dimensions) {
    const outOfRange = () => damaged("a table is out of range");
    if (dimensions < 1 || dimensions > PACKED.dimensionsMax) throw outOfRange();
    const lengths = Array.from({ length: dimensions }, () => this.varint());
    const [decimals, stride] = [this.varint(), this.varint()];
    const count = lengths.reduce((product, length) => product * length);
    // Each number takes a byte or more, so a table cannot claim more memory than was sent.
    if (count > this.left) throw damaged("it is cut short");
    if (decimals > PACKED.decimalsMax || stride < 1 || stride > count) throw outOfRange();
    const values = new Array(count);
    for (let index = 0; index < count; index++) {
      const zigzag = this.varint();
      const last = index < stride ? 0 : values[index - stride];
      const step = index < 2 * stride ? 0 : last - values[index - 2 * stride];
      const value = last + step + (zigzag & 1 ? -(zigzag + 1) / 2 : zigzag / 2);
      if (Math.abs(value) >= MAGNITUDE_LIMIT) throw outOfRange();
      values[index] = value;
    }
    const scale = 10 ** decimals;
    let next = 0;
    /** Sized at once, as an array that grows takes several times the memory. @param {number} axis @returns {unknown[]} */
    const array = (axis) => {
      const items = new Array(lengths[axis]);
      if (axis + 1 < dimensions)
        for (let index = 0; index < items.length; index++) items[index] = array(axis + 1);
      else for (let index = 0; index < items.length; index++) items[index] = values[next++] / scale;
      return items;
    };
    return array(0);
  }
}

/** Replaces each placeholder in a parsed value with its table. @param {any} value @param {unknown[][]} tables */
function withTables(value, tables) {
  if (typeof value !== "object" || value === null) return value;
  if (TABLE_KEY in value) return tables[value[TABLE_KEY]];
  for (const key of Object.keys(value)) value[key] = withTables(value[key], tables);
  return value;
}

/**
 * Reads a socket's binary message, and returns what its JSON would have given. A `Connection` does
 * this by itself. Damage throws a `Failure`.
 * @param {Uint8Array} bytes @returns {any}
 */
export function unpack(bytes) {
  if (bytes.length > PACKED.bytesMax) throw damaged("it is over 16 MiB");
  if (bytes[0] !== PACKED.mark) throw damaged("its first byte is wrong");
  const reader = new PackedReader(bytes);
  /** @type {unknown[][]} */
  const tables = [];
  let text = "";
  try {
    while (reader.left > 0) {
      const header = reader.varint();
      if (header % 2 === 0) text += reader.text(header / 2);
      else text += `{"${TABLE_KEY}":${tables.push(reader.table((header - 1) / 2)) - 1}}`;
    }
    return withTables(JSON.parse(text), tables);
  } catch (error) {
    throw error instanceof Failure ? error : damaged("its text is not JSON");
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
   * Calls a route and returns its JSON.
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
    if (body !== undefined) headers.set("Content-Type", "application/json");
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
      await new Promise((resolve) => setTimeout(resolve, withJitter(RETRY_MS.first * 2 ** tries)));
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
 * What `send` sends may be lost in a break. What `submit` sends is repeated until it is answered.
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
  /** When the timer fires, if it is set for a ping. */
  #pingTimerMs = Infinity;
  #deadlineMs = 0;
  #promptedTurn = 0;
  /** False once a packed message has arrived damaged, as something on the way may spoil them all. */
  #asksForPacked = true;
  /** Submissions that await their answer, by id. @type {Map<number | undefined, { type: string, text: string, mayBeLost: boolean }>} */
  #pending = new Map();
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
   * Returns the `id` that the answer will repeat. While the link is down, nothing is sent.
   * @param {Request} request
   */
  send(request) {
    const id = ++this.#lastId;
    this.#write(JSON.stringify({ ...request, id }));
    return id;
  }

  /**
   * Sends orders, an undo or a resignation, and returns the `id` that the answer will repeat. After a lost
   * socket or an `unavailable` it is sent again, with the same id and turn, after the next prompt.
   * @param {Submission} request
   * @param {{ adds?: boolean }} [options] Orders replace earlier unanswered ones, unless `adds` is
   *   set. Set it where the game merges orders, as on a clock.
   */
  submit(request, { adds = false } = {}) {
    for (const [id, earlier] of this.#pending)
      if (!adds && earlier.type === request.type) this.#pending.delete(id);
    const id = ++this.#lastId;
    const text = JSON.stringify({ ...request, id });
    this.#write(text);
    this.#pending.set(id, { type: request.type, text, mayBeLost: false });
    return id;
  }

  /** Whether a submission has yet to be accepted, refused or replaced. @param {number | undefined} id */
  isPending(id) {
    return this.#pending.has(id);
  }

  close() {
    this.#closeSocket();
    this.link = "ended";
  }

  /** @param {string} text */
  #write(text) {
    if (this.link !== "up") return;
    this.#socket?.send(text);
    const dueMs = performance.now() + PING_AFTER_MS.overdue;
    if (dueMs < this.#pingMs) this.#pingAt(dueMs);
  }

  #open() {
    const socket = (this.#socket = new WebSocket(this.#url));
    const hello = { token: this.#token, after: this.#after, packed: this.#asksForPacked };
    const { news, watch } = this.#listener;
    const wish = { ...(news && { news }), ...(watch && { watch }) };
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", ...hello, ...wish }));
    socket.onmessage = ({ data }) =>
      typeof data === "string" ? this.#receive(JSON.parse(data)) : this.#receivePacked(data);
    // Under Node, an error with no listener ends the program. A close follows it.
    socket.onerror = () => {};
    socket.onclose = ({ code }) => this.#onLost(FINAL_CLOSES.includes(code));
    this.#setTimer(ANSWER_WAIT_MS.hello, () => this.#onLost(false));
  }

  /** @param {number} ms */
  #pingAt(ms) {
    this.#pingMs = ms;
    // Firing early is harmless, and cheaper than a new timer for every message.
    if (this.#pingTimerMs <= ms) return;
    this.#setTimer(ms - performance.now(), () => {
      this.#pingTimerMs = Infinity;
      if (this.#pingMs > ms) return this.#pingAt(this.#pingMs);
      this.#socket?.send(JSON.stringify({ type: "ping", id: PING_ID }));
      this.#setTimer(ANSWER_WAIT_MS.ping, () => this.#onLost(false));
    });
    this.#pingTimerMs = ms;
  }

  /** @param {ArrayBuffer} data */
  #receivePacked(data) {
    let message;
    try {
      message = unpack(new Uint8Array(data));
      if (typeof message?.type !== "string") throw damaged("it has no type");
    } catch (error) {
      // A new socket fetches the turn that this one may have lost.
      this.#asksForPacked = false;
      this.#onLost(false);
      const why = /** @type {Failure} */ (error).message;
      return this.#listener.hear({ type: "error", code: "bad_message", message: why });
    }
    this.#receive(message);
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
      this.#setLink("up");
    }
    this.#updatePending(message);
    this.#listener.hear(message);
    // After the listener, which may have answered the prompt with orders that replace these.
    if (message.type === "prompt") this.#resend();
  }

  /** @param {Message} message */
  #updatePending(message) {
    const { type, id } = message;
    // A new socket, a match that has moved to another server, or a turn that was opened again.
    const hasResumed =
      type === "welcome" ||
      type === "match" ||
      (type === "prompt" && message.turn === this.#promptedTurn);
    const isUnavailable = type === "error" && message.code === "unavailable";
    if (type === "prompt") this.#promptedTurn = message.turn;
    for (const [own, entry] of this.#pending)
      if (hasResumed || (isUnavailable && (id ?? own) === own)) entry.mayBeLost = true;
    if (type === "accepted" || (type === "error" && !isUnavailable)) this.#pending.delete(id);
    if (type === "over") this.#pending.clear();
  }

  #resend() {
    for (const entry of this.#pending.values()) {
      if (entry.mayBeLost) this.#write(entry.text);
      entry.mayBeLost = false;
    }
  }

  /** @param {boolean} isFinal */
  #onLost(isFinal) {
    this.#closeSocket();
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.most);
    if (!isFinal) this.#setTimer(withJitter(wait), () => this.#open());
    this.#setLink(isFinal ? "ended" : "lost");
  }

  #closeSocket() {
    clearTimeout(this.#timer);
    if (this.#socket)
      Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
  }

  /** @param {number} ms @param {() => void} action */
  #setTimer(ms, action) {
    clearTimeout(this.#timer);
    [this.#timer, this.#pingTimerMs] = [setTimeout(action, ms), Infinity];
  }

  /** @param {Link} link */
  #setLink(link) {
    this.link = link;
    this.#listener.linked?.(link);
  }
}
