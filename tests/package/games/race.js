// Everyone is always active, and the view fails for a spectator.

import { ActivePlayers } from "boardgame.io/core";

export default {
  name: "race",
  disableUndo: true,
  setup: ({ ctx }, data) => ({
    runners: ctx.playOrder.map(() => ({ steps: 0 })),
    goal: data?.goal ?? 9,
  }),
  playerView: ({ G, playerID }) => ({ ...G, own: G.runners[playerID].steps }),
  moves: {
    run: { move: ({ G, playerID }) => void G.runners[playerID].steps++, ignoreStaleStateID: true },
  },
  turn: { activePlayers: ActivePlayers.ALL },
  endIf: ({ G }) =>
    G.runners.some(({ steps }) => steps >= G.goal) && {
      winner: G.runners.findIndex(({ steps }) => steps >= G.goal),
    },
  ai: { enumerate: () => [{ move: "run" }] },
};
