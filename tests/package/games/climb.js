// Undo and redo, limits on moves, a custom turn order, and every event that a client may send.

import { INVALID_MOVE } from "boardgame.io/core";

export default {
  name: "climb",
  setup: ({ ctx }) => ({ heights: Array(ctx.numPlayers).fill(0), angles: [] }),
  moves: {
    step({ G, playerID }, { size }) {
      if (size !== 1 && size !== 2) return INVALID_MOVE;
      G.heights[playerID] += size;
    },
    look: {
      move: ({ G }) => ({ ...G, angles: [...G.angles.slice(-3), Math.sin(G.heights[0]) ** 2] }),
      noLimit: true,
    },
    leap: {
      move: ({ G, playerID, random }) => void (G.heights[playerID] += random.Die(3)),
      undoable: ({ G }) => G.heights[0] % 2 === 0,
    },
  },
  turn: {
    minMoves: 1,
    maxMoves: 4,
    order: { first: () => 1, next: ({ ctx }) => (ctx.playOrderPos + 2) % ctx.numPlayers },
    stages: { resting: { next: "waking", moves: { doze: () => {} } }, waking: {} },
  },
  phases: { storm: { turn: { maxMoves: 1 }, onEnd: ({ G }) => void G.heights.reverse() } },
  endIf: ({ G }) => Math.max(...G.heights) >= 25 && { scores: G.heights },
  ai: {
    enumerate: () => [
      ...[1, 2, 3].map((size) => ({ move: "step", args: [{ size }] })),
      ...["look", "leap", "doze"].map((move) => ({ move })),
      ...["endTurn", "pass", "endStage", "endPhase"].map((event) => ({ event })),
      { event: "setStage", args: ["resting"] },
      { event: "setPhase", args: ["storm"] },
      { event: "setActivePlayers", args: [{ all: "waking", maxMoves: 1 }] },
    ],
  },
};
