// The signatures of boardgame.io before 0.50.

import { INVALID_MOVE, PlayerView } from "boardgame.io/core";

export default {
  name: "older",
  setup: (ctx, data) => ({
    secret: ctx.random.D20(),
    players: Object.fromEntries(ctx.playOrder.map((id) => [id, { guesses: [] }])),
    tries: data?.goal ?? 30,
  }),
  playerView: PlayerView.STRIP_SECRETS,
  moves: {
    guess: {
      move(G, ctx, number) {
        if (G.players[ctx.playerID].guesses.includes(number)) return INVALID_MOVE;
        G.players[ctx.playerID].guesses.push(number);
        G.tries--;
        if (number === G.secret) ctx.events.endGame({ winner: ctx.playerID });
      },
      redact: true,
      client: false,
    },
    shuffle: (G, ctx) => ctx.events.setActivePlayers({ others: "voting", maxMoves: 1 }),
  },
  turn: {
    maxMoves: 3,
    stages: { voting: { moves: { vote: (G, ctx) => void (G.secret = ctx.random.D20()) } } },
  },
  endIf: (G) => G.tries <= 0,
  ai: {
    enumerate: () => [
      { move: "shuffle" },
      { move: "vote" },
      { event: "endTurn" },
      ...[1, 2, 3, 4, 5, 6].map((number) => ({ move: "guess", args: [number] })),
    ],
  },
};
