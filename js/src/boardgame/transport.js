// The `multiplayer` option of a boardgame.io client, in place of `SocketIO`.

import { Client, Failure } from "#client";
import { guestToken } from "./guests.js";
import { nameOf } from "./name.js";
import { Session } from "./session.js";
/** @import { Match } from "#client" */
/** @import { TransportSettings } from "../../types/boardgame-client.js" */

const RETRY_MS = 2000;

/** As `SocketIO` does, it takes a bare host, and by default the page's own. @param {string} [server] */
const addressOf = (server = location.origin) =>
  /^https?:/.test(server) ? server : `http://${server}`;

/** boardgame.io does not export its base class in every version, and this needs nothing from it. */
class Transport {
  isConnected = false;
  #onConnectionStatus = () => {};
  /** @type {Session | undefined} */
  #session;
  /** Tells the latest attempt to connect from earlier ones. It is null while the client is stopped. @type {object | null} */
  #attempt = null;
  #settings;
  #client;

  /** @param {TransportSettings} settings @param {any} client What boardgame.io's client passes. */
  constructor(settings, client) {
    this.#settings = settings;
    this.#client = { ...client, matchID: client.matchID || client.gameID || "default" };
  }

  connect() {
    this.disconnect();
    const attempt = (this.#attempt = {});
    this.#join().then(
      ([client, match]) => attempt === this.#attempt && this.#follow(client, match),
      (error) => {
        if (attempt !== this.#attempt) return;
        const hint = " If this page has another origin, the server needs it in --allow-origin.";
        this.#report(
          error.code === "unavailable" ? new Failure(error.code, error.message + hint) : error,
        );
        if (error.code === "unavailable")
          setTimeout(() => attempt === this.#attempt && this.connect(), RETRY_MS);
      },
    );
  }

  disconnect() {
    this.#session?.close();
    [this.#session, this.#attempt] = [undefined, null];
    this.#setConnected(false);
  }

  /** @returns {Promise<[Client, Match]>} */
  async #join() {
    const { gameName, matchID, playerID = null, credentials, numPlayers = 2 } = this.#client;
    const { token, playerName, setupData, bots } = this.#settings;
    const [server, game] = [
      addressOf(this.#settings.server),
      this.#settings.game ?? nameOf(gameName),
    ];
    const client = new Client(
      server,
      token ?? credentials ?? (await guestToken(server, playerID, playerName)),
    );
    // So that a reload shows the match that has just ended, and does not begin another of that name.
    const [tab, key] = [
      typeof window === "undefined" ? undefined : window.sessionStorage,
      `turnpike.${server}.${game}.${matchID}`,
    ];
    /** @type {Match | undefined} */
    const known = await client
      .call("GET", `matches/${encodeURIComponent(tab?.getItem(key) ?? matchID)}`)
      .catch((error) => {
        if (error.code !== "not_found") throw error;
      });
    const wanted = {
      game,
      alias: matchID,
      seats: numPlayers,
      bots,
      private: true,
      options: { setupData },
    };
    /** @type {Match} */
    const match = known?.game === game ? known : await client.call("POST", "matches", wanted);
    tab?.setItem(key, match.id);
    if (playerID === null) return [new Client(server), match];
    const { seat } = await client
      .call("POST", `matches/${match.id}/seats`, { seat: Number(playerID) })
      .catch((error) => {
        if (error.code !== "match_full") throw error;
        throw new Failure(error.code, `${error.message} To watch, leave playerID out.`);
      });
    if (`${seat}` !== `${playerID}`)
      throw new Failure("forbidden", `This account plays seat ${seat}, and not ${playerID}.`);
    return [client, match];
  }

  /** @param {Client} client @param {Match} match */
  #follow(client, match) {
    const { matchID, transportDataCallback } = this.#client;
    if (match.seed_chosen)
      console.warn("Turnpike: this match's creator chose its seed, and can foresee every roll.");
    this.#session = new Session(client, match, {
      notify: (type, ...data) => transportDataCallback({ type, args: [matchID, ...data] }),
      connected: (isConnected) => this.#setConnected(isConnected),
      refused: (why) => this.#report(new Failure("invalid_orders", why)),
    });
    this.#settings.onMatch?.(match);
  }

  /** @param {Error} error */
  #report(error) {
    (this.#settings.onError ?? ((error) => console.error(`Turnpike: ${error.message}`)))(error);
  }

  /** @param {boolean} isConnected */
  #setConnected(isConnected) {
    if (isConnected === this.isConnected) return;
    this.isConnected = isConnected;
    this.#onConnectionStatus();
  }

  /** @param {() => void} listener */
  subscribeToConnectionStatus(listener) {
    this.#onConnectionStatus = listener;
  }

  /** @param {any} state @param {{ type: string, payload?: any }} action */
  sendAction(state, { type, payload }) {
    const { type: name, args, playerID } = payload ?? {};
    const move = type === "MAKE_MOVE" && this.#client.game?.flow.getMove(state.ctx, name, playerID);
    const orders = {
      MAKE_MOVE: { move: name, args },
      GAME_EVENT: { event: name, args },
      UNDO: { undo: true },
      REDO: { redo: true },
    }[type];
    if (orders) return this.#session?.act(orders, Boolean(move?.ignoreStaleStateID));
    this.#report(new Failure("invalid_orders", "a client cannot change a plugin's data"));
    queueMicrotask(() => this.requestSync());
  }

  /** @param {string} _ @param {{ payload: unknown }} message */
  sendChatMessage(_, { payload }) {
    this.#session?.say(payload);
  }

  requestSync() {
    this.#session?.sync();
  }

  /** @param {object} change */
  #update(change) {
    Object.assign(this.#client, change);
    if (this.#attempt) this.connect();
  }

  /** @param {string} matchID */
  updateMatchID(matchID) {
    this.#update({ matchID });
  }

  /** @param {string | null} playerID */
  updatePlayerID(playerID) {
    this.#update({ playerID });
  }

  /** @param {string} [credentials] */
  updateCredentials(credentials) {
    this.#update({ credentials });
  }
}

/** Before 0.49, a transport wrote to the client's store itself, and its methods had other names. */
class OlderTransport extends Transport {
  /** @type {Record<string, (data: unknown) => void>} */
  #listeners;

  /** @param {TransportSettings} settings @param {any} client */
  constructor(settings, { store, ...client }) {
    /** @type {Record<string, (...data: any[]) => void>} */
    const listeners = {
      sync(info) {
        listeners.matchData?.(info.filteredMetadata);
        store.dispatch({ type: "SYNC", ...info, clientOnly: true });
      },
      update(state, deltalog) {
        if (state._stateID >= store.getState()._stateID)
          store.dispatch({ type: "UPDATE", state, deltalog, clientOnly: true });
      },
    };
    /** @param {{ type: string, args: unknown[] }} data */
    const transportDataCallback = ({ type, args }) => listeners[type]?.(...args.slice(1));
    super(settings, { ...client, transportDataCallback });
    this.#listeners = listeners;
  }

  onAction = this.sendAction;
  onChatMessage = this.sendChatMessage;
  updateGameID = this.updateMatchID;
  subscribe = this.subscribeToConnectionStatus;
  subscribeMatchData = (/** @type {() => void} */ listener) =>
    (this.#listeners.matchData = listener);
  subscribeGameMetadata = this.subscribeMatchData;
  subscribeChatMessage = (/** @type {() => void} */ listener) => (this.#listeners.chat = listener);
}

/** @param {TransportSettings} [settings] */
export const Turnpike =
  (settings = {}) =>
  (/** @type {any} */ client) =>
    new (client.transportDataCallback ? Transport : OlderTransport)(settings, client);
