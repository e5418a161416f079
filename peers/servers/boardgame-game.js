// Drift as a boardgame.io game. Both its server and its client load this definition.
import core from "boardgame.io/dist/cjs/core.js";
import { isOrder, noOrders, simulate, startingGrid } from "../drift.js";

/**
 * @param {{ignoreStaleStateID: boolean}} options
 * @returns {import("boardgame.io").Game}
 */
export const driftGame = ({ ignoreStaleStateID }) => ({
  name: "drift",
  disableUndo: true,
  setup: () => ({ turn: 0, cars: startingGrid(), orders: noOrders(), frames: null }),

  // Orders are secret: the others learn only that a seat has sent one.
  playerView: ({ G }) => ({ ...G, orders: G.orders.map(Boolean) }),

  moves: {
    order: {
      client: false,
      redact: true,
      ignoreStaleStateID,
      move: ({ G, playerID }, turn, order) => {
        if (turn !== G.turn || !isOrder(order)) return core.INVALID_MOVE;
        G.orders[playerID] = { steer: order.steer, throttle: order.throttle };
        // Every move sends all of G to every player. Dropping the last turn's
        // frames here sends them once a turn instead of eight times.
        G.frames = null;
      },
    },
  },

  turn: {
    activePlayers: core.ActivePlayers.ALL_ONCE,
    endIf: ({ G }) => G.orders.every(Boolean),
    onEnd: ({ G }) => ({ turn: G.turn + 1, orders: noOrders(), ...simulate(G.cars, G.orders) }),
  },
});
