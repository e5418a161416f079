// Runs every server through the scenarios by turns, and prints the medians as a Markdown table.
import { execFileSync } from "node:child_process";
import { parseArgs } from "node:util";

const { values: flags } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    servers: {
      type: "string",
      default:
        "colyseus,colyseus-bun,turnpike,turnpike-client,turnpike-script,floor,floor-packed,boardgame,turnpike-boardgame",
    },
    scenarios: { type: "string", default: "throughput,idle,rested,crash" },
  },
});
const { POSTGRES_URL, POSTGRES_PID } = process.env;
if (!POSTGRES_URL || !POSTGRES_PID) {
  console.error("usage: scripts/with-postgres node peers/compare.js [--rounds N]");
  process.exit(2);
}

/** @typedef {Record<string, number>} Result */

/** @type {[label: string, scenario: string, figure: (result: Result) => number][]} */
const ROWS = [
  ["Server CPU for a turn, µs", "throughput", (r) => r.serverCpuUsPerTurn],
  ["The database's CPU, µs", "throughput", (r) => r.dbCpuUsPerTurn ?? 0],
  ["Turns a second", "throughput", (r) => r.turnsPerSecond],
  ["Bytes to a player for a turn", "throughput", (r) => r.bytesPerPlayerTurn],
  ["Memory for an idle player, KiB", "idle", (r) => r.rssKiBPerPlayer],
  ["The same after play, KiB", "rested", (r) => r.rssKiBPerPlayer],
  ["Acknowledged orders lost, %", "crash", (r) => (100 * r.ordersLost) / r.ordersAcked],
];

/** Each is one server's figure over another's, taken within a round. */
const RATIOS = [
  ["turnpike-client", "colyseus-bun"],
  ["turnpike", "colyseus"],
  ["turnpike-script", "colyseus"],
  ["turnpike-boardgame", "boardgame"],
];

/** @param {string} statement */
const sql = (statement) => execFileSync("psql", [POSTGRES_URL, "--quiet", "--command", statement]);

/** @param {string} server @param {string} scenario @returns {Result} */
function measure(server, scenario) {
  // No run inherits another's rows, or pays for writing out its pages.
  sql("SET client_min_messages = error; DROP SCHEMA public CASCADE; CREATE SCHEMA public");
  sql("CHECKPOINT");
  const db = /^(colyseus|floor)/.test(server)
    ? []
    : [`--db=${POSTGRES_URL}`, `--db-pid=${POSTGRES_PID}`];
  const command = [`${import.meta.dirname}/bench.js`, server, scenario, ...db];
  const line = execFileSync(process.execPath, command, { encoding: "utf8" });
  process.stderr.write(line);
  return JSON.parse(line);
}

/** @param {number} value */
const shown = (value) => value.toLocaleString("en", { maximumSignificantDigits: 3 });

/** The median and the range. @param {number[]} figures */
function cell(figures) {
  if (figures.length === 0 || !figures.every(Number.isFinite)) return "";
  const all = figures.toSorted((a, b) => a - b);
  const median = (all[(all.length - 1) >> 1] + all[all.length >> 1]) / 2;
  return `${shown(median)} (${shown(all[0])} to ${shown(all[all.length - 1])})`;
}

const [servers, scenarios] = [flags.servers.split(","), flags.scenarios.split(",")];
const runs = Array.from({ length: Number(flags.rounds) }).flatMap(() =>
  scenarios.flatMap((scenario) =>
    servers
      .filter((server) => scenario === "throughput" || !server.startsWith("floor"))
      .map((server) => ({ server, scenario, result: measure(server, scenario) })),
  ),
);

const ratios = RATIOS.filter((pair) => pair.every((server) => servers.includes(server)));
const headings = ["Median (range)", ...servers, ...ratios.map((pair) => pair.join(" / "))];
console.log(`| ${headings.join(" | ")} |`);
console.log(`|${"---|".repeat(headings.length)}`);
for (const [label, scenario, figure] of ROWS.filter((row) => scenarios.includes(row[1]))) {
  /** @param {string} server */
  const byRound = (server) =>
    runs
      .filter((run) => run.server === server && run.scenario === scenario)
      .map((run) => figure(run.result));
  const quotients = ratios.map(([ours, theirs]) =>
    byRound(ours).map((value, round) => value / byRound(theirs)[round]),
  );
  console.log(`| ${label} | ${[...servers.map(byRound), ...quotients].map(cell).join(" | ")} |`);
}
