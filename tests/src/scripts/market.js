// Uses every optional part of a script, for the tests beside it. Each seat adds a number to a pot.

export default {
  name: "market",
  seats: 2,
  version: 1,
  fields: [{ key: "goal", label: "Goal", values: [5, 9] }],
  summarised: ["goal"],
  schemas: { orders: { type: "object" } },

  scene: ({ options }) => ({ goal: options.goal }),
  setup: ({ entrants }) => ({
    pot: 0,
    mover: 0,
    waves: 0,
    clocks: [60_000, 60_000],
    hats: entrants.map(({ party }) => party?.hat),
  }),
  status: ({ scene, state }) =>
    state.pot < scene.goal
      ? { waiting: [state.mover] }
      : { scores: [state.mover, 1 - state.mover], reason: "full" },
  check: ({ orders }) => !orders.wave && ![1, 2, 3].includes(orders.add) && "add 1 to 3",
  resolve({ state, moves, report }) {
    const add = moves[0]?.orders?.add ?? 1;
    report.showTo(state.mover, [state.pot, state.pot + add]);
    report.tell("everyone", { kind: "added", add });
    [state.pot, state.mover] = [state.pot + add, 1 - state.mover];
  },
  view: ({ state }) => state,

  timeLeft: ({ state }) => state.clocks,
  charge: ({ state, seat, thinkingMs }) => (state.clocks[seat] += 1000 - thinkingMs),
  isInstant: ({ orders }) => orders.wave,
  resolveInstant: ({ state }) => state.waves++,
  mayUndo: ({ orders }) => orders.add === 1,
  preview: ({ state, orders }) => ({ pot: state.pot + orders.add }),
  answer: ({ scene, state, question, refuse }) =>
    question === "left" ? scene.goal - state.pot : refuse("ask what is left"),
  answersAreHints: false,
  choices: () => [{ label: "One", orders: { add: 1 } }],
  narrate: ({ event, after }) =>
    event.kind === "added" && { text: `The pot is ${after.pot}.`, tone: "good" },
  ending: ({ scene }) => `It reached ${scene.goal}.`,
  feats: ({ state }) => [
    { seat: 1 - state.mover, board: "pot", score: state.pot, unit: "coins", higherIsBetter: true },
  ],

  home: {
    found: ({ dice }) => ({ coins: 10, hat: "none", id: dice.uuid() }),
    look: ({ home, away }) => ({ ...home, away: away.length }),
    roster: ({ home }) => [{ id: home.id, name: "Trader" }],
    act({ home, world, deed }) {
      if (deed.do !== "buy" || home.coins < world.price) return "you cannot buy that";
      [home.hat, home.coins] = [deed.hat, home.coins - world.price++];
    },
    enter: ({ home }) => ({ hat: home.hat }),
    stakes: ({ party }) => [`You wear ${party.hat}.`],
    settle: ({ home, state, standing }) => (home.coins += standing.won ? state.pot : 0),
    changes: ({ before, after }) => [`You gain ${after.coins - before.coins}.`],
  },
  world: { create: () => ({ price: 7 }), view: ({ world }) => world },
  parties: {
    announce: ({ party }) => ({ text: `in ${party.hat}` }),
    admit: ({ announced, seated }) =>
      seated.some(({ text }) => text === announced.text) && "someone wears that",
  },
};
