// The "drift" workload, shared by every JavaScript server and by the harness.

export const PLAYERS = 8;
export const TICKS = 32;

/** @typedef {{steer: number, throttle: number}} Order Both in -1..1. */
/** @typedef {{x: number, y: number, heading: number, speed: number}} Car */
/** @typedef {[x: number, y: number, heading: number][][]} Frames Indexed [tick][seat]. */

/** @param {number} value */
export const round3 = (value) => Math.round(value * 1000) / 1000;

/** @returns {Car[]} */
export const startingGrid = () =>
  Array.from({ length: PLAYERS }, (_, seat) => ({ x: 0, y: seat * 4, heading: 0, speed: 0 }));

/** @returns {(Order | null)[]} */
export const noOrders = () => Array(PLAYERS).fill(null);

/** @param {any} order @returns {order is Order} */
export const isOrder = (order) =>
  [order?.steer, order?.throttle].every((v) => typeof v === "number" && Math.abs(v) <= 1);

/**
 * Plays one game-second. Leaves its arguments unchanged.
 * @param {Car[]} before
 * @param {Order[]} orders
 * @returns {{cars: Car[], frames: Frames}}
 */
export function simulate(before, orders) {
  const cars = [];
  /** @type {Frames} */
  const frames = Array.from({ length: TICKS }, () => []);
  for (let seat = 0; seat < PLAYERS; seat++) {
    const { steer, throttle } = orders[seat];
    let { x, y, heading, speed } = before[seat];
    for (const frame of frames) {
      heading += steer * 0.03;
      speed = (speed + throttle * 0.2) * 0.995;
      x += (Math.cos(heading) * speed) / TICKS;
      y += (Math.sin(heading) * speed) / TICKS;
      frame.push([round3(x), round3(y), round3(heading)]);
    }
    cars.push({ x, y, heading, speed });
  }
  return { cars, frames };
}

/**
 * A repeatable stream of orders, so that every server is given the same game.
 * @param {number} seed
 * @returns {() => Order}
 */
export function orderStream(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return round3(state / 2 ** 31);
  };
  return () => ({ steer: next(), throttle: next() });
}
