// Phases, stages, secret hands, `random`, `setupData`, `redact`, a plugin and disabled events.

import { ActivePlayers, INVALID_MOVE, TurnOrder } from "boardgame.io/core";
import { PluginPlayer } from "boardgame.io/plugins";

function takeCard(G, playerID, card) {
  const index = G.hands[playerID].indexOf(card);
  return index < 0 ? undefined : G.hands[playerID].splice(index, 1)[0];
}

export default {
  name: "Cards",
  minPlayers: 2,
  maxPlayers: 4,
  events: { endPhase: false, setPhase: false, setActivePlayers: false, setStage: false },
  plugins: [
    PluginPlayer({
      setup: () => ({ plays: 0 }),
      playerView: (players, id) => ({ [id]: players[id] }),
    }),
  ],
  validateSetupData: (data) => (data?.goal > 50 ? "the goal is at most 50" : undefined),

  setup({ ctx, random }, data) {
    const deck = random.Shuffle(Array.from({ length: 60 }, (_, index) => `card-${index + 10}`));
    const each = (make) => Object.fromEntries(ctx.playOrder.map((id) => [id, make()]));
    return {
      hands: each(() => deck.splice(0, 4)),
      scores: each(() => 0),
      deck,
      goal: data?.goal ?? 20,
    };
  },

  playerView: ({ G, playerID }) => ({
    scores: G.scores,
    goal: G.goal,
    left: G.deck.length,
    hand: G.hands[playerID],
  }),

  phases: {
    burying: {
      start: true,
      next: "playing",
      turn: { activePlayers: ActivePlayers.ALL_ONCE },
      endIf: ({ G }) => Object.values(G.hands).every((hand) => hand.length === 3),
      moves: {
        bury: {
          move: ({ G, playerID }, card) => (takeCard(G, playerID, card) ? undefined : INVALID_MOVE),
          redact: true,
          client: false,
          ignoreStaleStateID: true,
        },
      },
    },
    playing: {
      turn: {
        order: TurnOrder.RESET,
        onBegin: ({ G, ctx }) => void G.hands[ctx.currentPlayer].push(...G.deck.splice(0, 1)),
        stages: {
          paying: {
            moves: {
              pay: ({ G, playerID, random }) => void (G.scores[playerID] -= random.D4() - 1),
            },
          },
        },
      },
      moves: {
        play: {
          move({ G, playerID, random, player, log }, card) {
            if (!takeCard(G, playerID, card)) return INVALID_MOVE;
            G.scores[playerID] += random.D6();
            player.set({ plays: player.get().plays + 1 });
            log.setMetadata("played");
          },
          client: false,
          undoable: false,
        },
        tax: ({ events }) =>
          events.setActivePlayers({ others: "paying", maxMoves: 1, revert: true }),
      },
    },
  },

  endIf({ G }) {
    const winner = Object.keys(G.scores).find((id) => G.scores[id] >= G.goal);
    return winner ? { winner } : G.deck.length === 0 && { draw: true };
  },

  ai: {
    enumerate({ hands, hand }, ctx, playerID) {
      if (ctx.activePlayers?.[playerID] === "paying") return [{ move: "pay" }];
      const move = ctx.phase === "burying" ? "bury" : "play";
      const plays = (hand ?? hands[playerID]).map((card) => ({ move, args: [card] }));
      return move === "bury" ? plays : [...plays, { move: "tax" }, { event: "endTurn" }];
    },
  },
};
