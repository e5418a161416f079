// Each round, the players bid in secret for a prize. Everyone pays, and the highest bid takes it.

export default {
  name: "bids",
  seats: [2, 4],
  version: 1,
  about: "Bid in secret for six prizes. Everyone pays, and the highest bid wins.",

  setup: ({ seats, dice }) => ({
    prizes: dice.shuffle([1, 2, 3, 4, 5, 6]),
    coins: Array(seats).fill(12),
    points: Array(seats).fill(0),
  }),

  status({ state }) {
    if (state.prizes.length === 0) return { scores: state.points };
    return { waiting: state.coins.map((_, seat) => seat) };
  },

  check({ state, seat, orders }) {
    const coins = state.coins[seat];
    if (!Number.isInteger(orders.bid) || orders.bid < 0 || orders.bid > coins)
      return `bid 0 to ${coins} coins`;
  },

  resolve({ state, moves, report }) {
    const bids = state.coins.map(() => 0);
    for (const { seat, orders } of moves) if (orders) bids[seat] = orders.bid;
    const [prize, best] = [state.prizes.shift(), Math.max(...bids)];
    bids.forEach((bid, seat) => {
      state.coins[seat] -= bid;
      if (bid === best) state.points[seat] += prize;
    });
    report.tell("everyone", { kind: "sold", prize, bids });
  },

  view: ({ state }) => ({ prize: state.prizes[0], coins: state.coins, points: state.points }),

  bot: ({ view, seat, dice }) => ({ bid: Math.min(view.coins[seat], dice.below(view.prize + 1)) }),

  choices: ({ state, seat }) =>
    Array.from({ length: state.coins[seat] + 1 }, (_, bid) => ({
      label: `Bid ${bid}`,
      orders: { bid },
    })),

  narrate: ({ event }) => `The bids for ${event.prize} were ${event.bids.join(", ")}.`,

  scramble({ state, dice }) {
    state.prizes = [...state.prizes.slice(0, 1), ...dice.shuffle(state.prizes.slice(1))];
  },
};
