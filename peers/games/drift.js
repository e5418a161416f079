// Drift as a Turnpike script. `adapters/turnpike-script.js` bundles it.
import { PLAYERS, isOrder, simulate, startingGrid } from "../drift.js";

const COAST = { steer: 0, throttle: 0 };
const SEATS = [...Array(PLAYERS).keys()];

/** @type {import("../../js/types/game.js").Game<{ cars: import("../drift.js").Car[] }>} */
export default {
  name: "drift",
  seats: PLAYERS,
  oneView: true,
  revealsReplay: true,
  setup: () => ({ cars: startingGrid() }),
  status: () => ({ waiting: SEATS }),
  check: ({ orders }) => !isOrder(orders) && "steer and throttle are from -1 to 1",
  resolve({ state, moves, report }) {
    const orders = SEATS.map(() => COAST);
    for (const move of moves) orders[move.seat] = move.orders ?? COAST;
    const { cars, frames } = simulate(state.cars, orders);
    state.cars = cars;
    report.show(frames);
  },
  view: ({ state }) => state.cars,
};
