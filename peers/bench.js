// Runs one scenario against one server, and prints one JSON line. See README.md.
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { scenarios, within } from "./scenarios.js";
import { freePort, startServer } from "./system.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    matches: { type: "string" },
    seconds: { type: "string" },
    variant: { type: "string", default: "default" },
    db: { type: "string" },
    "db-pid": { type: "string" },
  },
});
const [server, scenario] = positionals;
const chosen = scenarios[scenario];
const size = {
  matches: Number(flags.matches ?? chosen?.matches),
  seconds: Number(flags.seconds ?? chosen?.seconds),
};
if (!chosen || !(size.matches >= 1 && size.seconds > 0)) {
  console.error(`usage: node bench.js SERVER ${Object.keys(scenarios).join("|")}
  [--matches N] [--seconds N] [--variant NAME] [--db URL] [--db-pid PID]`);
  process.exit(2);
}

process.env.NODE_ENV = "production"; // Read by the client libraries and inherited by the server.
/** @type {import("./match.js").Adapter} */
const adapter = (await import(`./adapters/${server}.js`)).default;
const { variant, db } = flags;
const context = { port: await freePort(), dir: mkdtempSync(join(tmpdir(), "drift-")), variant, db };
process.on("exit", () => rmSync(context.dir, { recursive: true, force: true }));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

let serverStderrLines = 0;
const start = () =>
  startServer(adapter.command(context), context.port, (line) => {
    if (++serverStderrLines <= 20) console.error(`server: ${line}`);
  });
let running = await start();
const result = await within(
  (2 * size.seconds + 600) * 1000,
  chosen.run({
    adapter,
    context,
    ...size,
    pid: () => running.pid,
    dbPid: Number(flags["db-pid"]) || undefined,
    kill: () => running.kill(),
    start: async () => (running = await start()),
  }),
);
const machine = { serverStderrLines, load: loadavg()[0], node: process.version };
console.log(
  JSON.stringify({ server, variant, db: Boolean(db), scenario, ...size, ...result, ...machine }),
);
await running.kill();
process.exit(0); // The client libraries keep timers open.
