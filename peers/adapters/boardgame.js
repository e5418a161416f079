// boardgame.io. `--db URL` selects bgio-postgres; `--variant strict` turns ignoreStaleStateID off.
import bgio from "boardgame.io/dist/cjs/client.js";
import multiplayer from "boardgame.io/dist/cjs/multiplayer.js";
import { PLAYERS } from "../drift.js";
import { driftGame } from "../servers/boardgame-game.js";
/** @import { Context, OnTurn, Player } from "../match.js" */

/**
 * Plays a seat with boardgame.io's client.
 * @param {any} transport @param {Context} context @param {any} ticket @param {OnTurn} onTurn
 * @returns {Promise<Player>}
 */
export async function playThrough(transport, { variant }, ticket, onTurn) {
  const client = bgio.Client({
    ...ticket,
    game: driftGame({ ignoreStaleStateID: variant !== "strict" }),
    numPlayers: PLAYERS,
    debug: false,
    multiplayer: transport,
  });
  /** @type {PromiseWithResolvers<void>} */
  const synced = Promise.withResolvers();
  let turn = Infinity;
  /** @type {{turn: number, onAck?: () => void} | undefined} */
  let sent;
  let isStopped = false;
  const stopOnce = () => isStopped || ((isStopped = true), client.stop());
  client.subscribe((state) => {
    if (!state) return;
    // The harness reconnects with clients of its own.
    if (!state.isConnected && turn < Infinity) return void setImmediate(stopOnce);
    const { G } = state;
    synced.resolve();
    // Moves get no reply, so the acknowledgement is the first update that shows the move.
    if (sent && (G.turn > sent.turn || G.orders[ticket.playerID])) {
      sent.onAck?.();
      sent = undefined;
    }
    if (G.turn > turn) onTurn(turn, G.frames);
    turn = G.turn;
  });
  client.start();
  await synced.promise;
  return {
    order(turn, order, onAck) {
      sent = { turn, onAck };
      client.moves.order(turn, order);
    },
    status: async () => ({ turn, ordered: client.getState()?.G.orders[ticket.playerID] }),
  };
}

/** @type {import('../match.js').Adapter} */
export default {
  command: ({ port, variant, db }) => [
    process.execPath,
    "servers/boardgame.js",
    port,
    variant,
    db ?? "",
  ],

  async createMatch({ port }) {
    const lobby = new bgio.LobbyClient({ server: `http://127.0.0.1:${port}` });
    const { matchID } = await lobby.createMatch("drift", { numPlayers: PLAYERS });
    const tickets = [];
    for (let seat = 0; seat < PLAYERS; seat++) {
      const joined = await lobby.joinMatch("drift", matchID, { playerName: `p${seat}` });
      tickets.push({ matchID, playerID: joined.playerID, credentials: joined.playerCredentials });
    }
    return tickets;
  },

  connect(context, ticket, onTurn) {
    const socketOpts = { transports: ["websocket"], forceNew: true, reconnection: false };
    const transport = multiplayer.SocketIO({ server: `127.0.0.1:${context.port}`, socketOpts });
    return playThrough(transport, context, ticket, onTurn);
  },
};
