// boardgame.io. `--db URL` selects bgio-postgres; `--variant strict` turns ignoreStaleStateID off.
import bgio from "boardgame.io/dist/cjs/client.js";
import multiplayer from "boardgame.io/dist/cjs/multiplayer.js";
import { PLAYERS } from "../drift.js";
import { driftGame } from "../servers/boardgame-game.js";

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

  async connect({ port, variant }, ticket, onTurn) {
    const client = bgio.Client({
      ...ticket,
      game: driftGame({ ignoreStaleStateID: variant !== "strict" }),
      numPlayers: PLAYERS,
      debug: false,
      multiplayer: multiplayer.SocketIO({
        server: `127.0.0.1:${port}`,
        socketOpts: { transports: ["websocket"], forceNew: true, reconnection: false },
      }),
    });
    /** @type {PromiseWithResolvers<void>} */
    const synced = Promise.withResolvers();
    let turn = Infinity;
    /** @type {{turn: number, onAck?: () => void} | undefined} */
    let sent;
    client.subscribe((state) => {
      if (!state) return;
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
  },
};
