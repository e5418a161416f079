// Players take turns removing one to three sticks. Whoever takes the last wins.

import { defineGame } from "turnpike/game";

export default defineGame({
  name: "NAME",
  seats: [2, 4],
  version: 1,
  about: "Take one to three sticks. Whoever takes the last wins.",
  types: {} as { orders: { take: number }; event: { kind: "took"; seat: number; sticks: number } },

  setup: ({ dice }) => ({ sticks: 13 + dice.below(6), mover: 0 }),

  status({ state, seats }) {
    if (state.sticks > 0) return { waiting: [state.mover] };
    return { scores: Array.from({ length: seats }, (_, seat) => Number(seat === state.mover)) };
  },

  check({ state, orders }) {
    const most = Math.min(3, state.sticks);
    if (!Number.isInteger(orders.take) || orders.take < 1 || orders.take > most)
      return `take 1 to ${most} sticks`;
  },

  resolve({ state, seats, moves, report }) {
    // A player who misses the deadline, or has resigned, takes one.
    const sticks = moves.find(({ seat }) => seat === state.mover)?.orders?.take ?? 1;
    report.tell("everyone", { kind: "took", seat: state.mover, sticks });
    state.sticks -= sticks;
    if (state.sticks > 0) state.mover = (state.mover + 1) % seats;
  },

  view: ({ state }) => ({ sticks: state.sticks }),

  bot: ({ view }) => ({ take: view.sticks % 4 || 1 }),
});
