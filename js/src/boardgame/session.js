// One boardgame.io client's connection to one match.

/** @import { Client, Match, Message } from "#client" */
/** @import { Action } from "../../types/boardgame.js" */

/**
 * @typedef {object} Listener
 * @property {(type: "sync" | "update" | "matchData" | "chat", ...data: any[]) => void} notify
 * @property {(isConnected: boolean) => void} connected
 * @property {(message: string) => void} refused
 */
/** @typedef {{ orders: Action, ignoresStaleState: boolean, id?: number, turn?: number, ownEntries?: number, answer?: "accepted" | "stale" }} Queued */

/** @param {Match} match */
const metadataOf = ({ seats }) =>
  seats.map(({ seat, name }) => ({ id: seat, name: name ?? undefined }));

/** Anything other than a string is sent as its JSON. @param {string} text */
function payloadOf(text) {
  try {
    return /^[[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}

export class Session {
  /** The first is in flight, as each action must follow the turn that the last one made. @type {Queued[]} */
  #queue = [];
  /** @type {any[]} */
  #log = [];
  /** The client ignores an update while it is ahead with moves of its own, so these may be sent again. */
  #surelyLogged = 0;
  /** @type {any} */
  #state;
  /** @type {any} */
  #firstState;
  /** @type {{ turn: number, waiting: number[] } | undefined} */
  #prompt;
  #needsSync = true;
  /** @type {number | null} */
  #seat = null;
  #match;
  #listener;
  #connection;

  /** @param {Client} client @param {Match} match @param {Listener} listener */
  constructor(client, match, listener) {
    this.#match = match;
    this.#listener = listener;
    this.#connection = client.follow(match.id, {
      after: 0,
      hear: (message) => this.#hear(message),
      linked: (link) => listener.connected(link === "up"),
    });
  }

  /** @param {Action} orders @param {boolean} ignoresStaleState */
  act(orders, ignoresStaleState) {
    this.#queue.push({ orders, ignoresStaleState });
    // The client is still in its own dispatch.
    queueMicrotask(() => this.#advance());
  }

  /** @param {unknown} payload */
  say(payload) {
    this.#connection.send({
      type: "chat",
      text: typeof payload === "string" ? payload : JSON.stringify(payload),
    });
  }

  /** Also takes back what the client has shown of moves that were not played. */
  sync() {
    if (!this.#state) return;
    [this.#needsSync, this.#surelyLogged] = [false, this.#log.length];
    const filteredMetadata = metadataOf(this.#match);
    this.#listener.notify("sync", {
      state: this.#state,
      log: [...this.#log],
      initialState: this.#firstState,
      filteredMetadata,
    });
  }

  close() {
    this.#connection.close();
  }

  /** @param {Message} message */
  #hear(message) {
    const [first] = this.#queue;
    const isAnswer = first?.id !== undefined && message.id === first.id;
    switch (message.type) {
      case "welcome":
      case "match":
        [this.#match, this.#seat] = [message.match, message.seat ?? null];
        return this.#listener.notify("matchData", metadataOf(message.match));
      case "resolved":
        this.#prompt = undefined;
        return this.#addEvents(message.events);
      case "prompt":
        this.#prompt = message;
        return this.#show(message.view);
      case "over": {
        const { view, outcome } = message;
        const winner = outcome.standings.find(({ won }) => won)?.seat.toString();
        const last = view ?? this.#state;
        [this.#prompt, this.#queue, this.#needsSync] = [undefined, [], true];
        return (
          last &&
          this.#show({
            ...last,
            ctx: { gameover: { reason: outcome.reason, winner }, ...last.ctx },
          })
        );
      }
      case "accepted":
        if (isAnswer) [first.answer, first.turn] = ["accepted", message.turn];
        return this.#advance();
      case "error":
        if (message.code === "unavailable") return;
        if (!isAnswer) return this.#listener.refused(message.message);
        if (message.code !== "stale_turn") return this.#refuse(message.message);
        first.answer = "stale";
        return this.#advance();
      case "chat":
        return this.#listener.notify("chat", {
          id: message.line,
          sender: message.seat?.toString() ?? null,
          payload: payloadOf(message.text),
        });
    }
  }

  /** @param {any[]} events */
  #addEvents(events) {
    for (const { kind, entries, why } of events) {
      if (kind === "log") this.#log.push(...entries);
      if (kind === "own_log") this.#log.splice(-entries.length, entries.length, ...entries);
      if (kind === "refused") this.#refuse(why);
    }
  }

  /** @param {any} view */
  #show(view) {
    this.#state = { ...view, _undo: [], _redo: [] };
    this.#firstState ??= this.#state;
    if (this.#needsSync) this.sync();
    else this.#listener.notify("update", this.#state, this.#log.slice(this.#surelyLogged));
    this.#advance();
    if (this.#queue.length === 0) this.#surelyLogged = this.#log.length;
  }

  #countOwnEntries() {
    return this.#log.filter(({ action }) => action.payload?.playerID === `${this.#seat}`).length;
  }

  #advance() {
    const [[first], prompt] = [this.#queue, this.#prompt];
    if (first && this.#state?.ctx.gameover !== undefined) return this.#refuse("the game is over");
    // With nobody waited for, the turn is a bot's, and is about to close.
    if (!first || !prompt || prompt.waiting.length === 0) return;
    if (first.turn === undefined) {
      [first.turn, first.ownEntries] = [prompt.turn, this.#countOwnEntries()];
      first.id = this.#connection.submit({
        type: "orders",
        turn: prompt.turn,
        orders: first.orders,
      });
    } else if (first.answer && prompt.turn > first.turn) {
      // After a lost socket, an action that has been played is sent again, and is then stale.
      if (first.answer === "accepted" || this.#countOwnEntries() !== first.ownEntries)
        this.#queue.shift();
      else if (first.ignoresStaleState) first.turn = first.answer = first.id = undefined;
      else return this.#refuse("another player's move came first");
      this.#advance();
    }
  }

  /** The actions after it were chosen on the assumption that it would be played. @param {string} why */
  #refuse(why) {
    this.#queue = [];
    this.#listener.refused(why);
    this.sync();
  }
}
