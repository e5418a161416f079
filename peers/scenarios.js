// What is done to a server, and what is measured. README.md explains each field.
import { setTimeout as sleep } from "node:timers/promises";
import { PLAYERS } from "./drift.js";
import { Match, SEATS, seatMatches } from "./match.js";
import { bytesReceived, cpuSeconds, rssKiB } from "./system.js";

/**
 * @typedef {object} Size
 * @property {number} matches
 * @property {number} seconds
 *
 * @typedef {object} Processes
 * @property {() => number} pid The server's.
 * @property {number} [dbPid]
 * @property {() => Promise<unknown>} kill
 * @property {() => Promise<unknown>} start
 *
 * @typedef {import("./match.js").Side & Size & Processes} Run
 */

const WARM_UP_SECONDS_MAX = 5;
const TURNS_BEFORE_REST = 20;

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
/** @param {number} value */
const round = (value, digits = 0) => Number(value.toFixed(digits));

/** @template T @param {number} ms @param {Promise<T>} promise */
export const within = (ms, promise) =>
  Promise.race([promise, sleep(ms).then(() => Promise.reject(new Error(`no answer in ${ms} ms`)))]);

/**
 * Plays whole turns in a closed loop, and gives their latencies in order.
 * @param {Match[]} matches
 * @param {number} seconds
 */
async function play(matches, seconds) {
  const deadline = performance.now() + seconds * 1000;
  /** @type {number[]} */
  const latencies = [];
  await Promise.all(
    matches.map(async (match) => {
      while (performance.now() < deadline) latencies.push(await match.playTurn());
    }),
  );
  return latencies.sort((a, b) => a - b);
}

/** @param {Run} run */
async function throughput(run) {
  const matches = await seatMatches(run, run.matches);
  await play(matches, Math.min(run.seconds, WARM_UP_SECONDS_MAX));
  const sample = () => ({
    wall: performance.now() / 1000,
    server: cpuSeconds(run.pid()),
    db: run.dbPid ? cpuSeconds(run.dbPid) : 0,
    harness: sum(Object.values(process.cpuUsage())) / 1e6,
    bytes: bytesReceived(),
  });
  const before = sample();
  const latencies = await play(matches, run.seconds);
  const after = sample();
  /** @param {keyof typeof before} key */
  const used = (key) => after[key] - before[key];
  const turns = latencies.length;
  /** @param {number} share */
  const percentile = (share) => round(latencies[Math.ceil(share * turns) - 1], 2);
  return {
    turns,
    turnsPerSecond: round(turns / used("wall"), 1),
    serverCpuUsPerTurn: round((used("server") * 1e6) / turns),
    dbCpuUsPerTurn: run.dbPid ? round((used("db") * 1e6) / turns) : null,
    bytesPerPlayerTurn: round(used("bytes") / turns / PLAYERS),
    latencyP50Ms: percentile(0.5),
    latencyP99Ms: percentile(0.99),
    serverCores: round(used("server") / used("wall"), 2),
    harnessCores: round(used("harness") / used("wall"), 2),
  };
}

/** @param {Run} run @param {number} turns To play in each match before it rests. */
async function idle(run, turns) {
  /** @param {number} count */
  const seatAndRest = async (count) => {
    const matches = await seatMatches(run, count);
    for (let turn = 0; turn < turns; turn++) await Promise.all(matches.map((m) => m.playTurn()));
    await sleep(run.seconds * 1000);
    return { matches, rss: rssKiB(run.pid()) };
  };
  // The first match keeps code that loads on first use out of the growth.
  const before = await seatAndRest(1);
  const after = await seatAndRest(run.matches);
  // Throws or hangs unless every connection was still live when it was counted.
  await Promise.all(after.matches.map((match) => match.playTurn()));
  return {
    connections: run.matches * PLAYERS,
    rssBeforeMiB: round(before.rss / 1024, 1),
    rssAfterMiB: round(after.rss / 1024, 1),
    rssKiBPerPlayer: round((after.rss - before.rss) / (run.matches * PLAYERS), 1),
  };
}

/**
 * Kills the server in full play or, if `quiet`, with half a turn's orders in and nothing moving.
 * @param {Run} run
 * @param {boolean} quiet
 */
async function crash(run, quiet) {
  const matches = await seatMatches(run, run.matches);
  let playing = true;
  const loops = matches.map(async (match) => {
    while (playing) await match.send({ ack: true });
  });
  await sleep(run.seconds * 1000);
  playing = false;
  if (quiet) {
    await Promise.all(loops);
    for (const match of matches) match.send({ seats: [0, 1, 2, 3], ack: true });
    while (matches.some((m) => sum(m.acked) < m.turn * PLAYERS + 4)) await sleep(20);
    await sleep(2000);
  }
  await run.kill();
  await sleep(1000); // Lets the players read what was sent before the kill.
  await run.start();

  const result = {
    matchesResumed: 0,
    matchesReset: 0,
    matchesGone: 0,
    ordersAcked: 0,
    ordersLost: 0,
    turnsSeen: 0,
    turnsLost: 0,
    resumeError: /** @type {string | undefined} */ (undefined),
  };
  for (const [index, old] of matches.entries()) {
    let held = SEATS.map(() => ({ turn: 0, ordered: false }));
    try {
      const match = await within(10_000, new Match(old.tickets, index).connect(run));
      held = await Promise.all(match.players.map((player) => player.status()));
      match.turn = held[0].turn;
      await within(10_000, match.send({ seats: SEATS.filter((seat) => !held[seat].ordered) }));
      // A server may answer for a match it has forgotten by starting a blank one.
      const blank = held.every(({ turn, ordered }) => turn === 0 && !ordered);
      result[blank ? "matchesReset" : "matchesResumed"]++;
    } catch (error) {
      result.matchesGone++;
      result.resumeError ??= String(error);
    }
    const lost = held.map(({ turn, ordered }, seat) => old.acked[seat] - turn - Number(ordered));
    result.ordersAcked += sum(old.acked);
    result.ordersLost += sum(lost.filter((orders) => orders > 0));
    result.turnsSeen += old.turnsSeen;
    result.turnsLost += Math.max(0, old.turnsSeen - held[0].turn);
  }
  return result;
}

/**
 * All eight order at once; after a second with no acknowledgement, the rest order again.
 * @param {Run} run
 */
async function burst(run) {
  const result = { turns: 0, firstOrders: 0, firstOrdersDropped: 0, resends: 0 };
  const matches = await seatMatches(run, run.matches);
  const deadline = performance.now() + run.seconds * 1000;
  /** @param {Match} match */
  const playTurn = async (match) => {
    const { turn } = match;
    let seats = SEATS;
    for (let first = true; seats.length > 0; first = false) {
      match.send({ seats, ack: true });
      for (let silentPolls = 0; seats.length > 0 && silentPolls < 20;) {
        await sleep(50);
        const waiting = seats.filter((seat) => match.acked[seat] <= turn);
        silentPolls = waiting.length < seats.length ? 0 : silentPolls + 1;
        seats = waiting;
      }
      if (first) result.firstOrdersDropped += seats.length;
      result.resends += seats.length;
    }
    while (match.turn === turn) await sleep(20);
    result.firstOrders += PLAYERS;
    result.turns++;
  };
  await Promise.all(
    matches.map(async (match) => {
      while (performance.now() < deadline) await playTurn(match);
    }),
  );
  return result;
}

/** @type {Record<string, Size & {run: (run: Run) => Promise<object>}>} */
export const scenarios = {
  throughput: { run: throughput, matches: 50, seconds: 15 },
  idle: { run: (run) => idle(run, 0), matches: 250, seconds: 30 },
  rested: { run: (run) => idle(run, TURNS_BEFORE_REST), matches: 250, seconds: 30 },
  crash: { run: (run) => crash(run, false), matches: 50, seconds: 10 },
  "crash-quiet": { run: (run) => crash(run, true), matches: 50, seconds: 5 },
  burst: { run: burst, matches: 5, seconds: 30 },
};
