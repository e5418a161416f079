// Usage: node boardgame.js PORT VARIANT [POSTGRES_URL]
import bgio from "boardgame.io/dist/cjs/server.js";
import { driftGame } from "./boardgame-game.js";

const [port, variant, url] = process.argv.slice(2);

let db; // Left undefined, the server uses its in-memory store.
if (url) {
  const { PostgresStore } = await import("bgio-postgres");
  db = new PostgresStore(url, { logging: false });
}

const game = driftGame({ ignoreStaleStateID: variant !== "strict" });
const server = bgio.Server({ games: [game], db, origins: [bgio.Origins.LOCALHOST] });

// `port` goes straight to Node's listen(), so this form binds loopback only.
// @ts-expect-error Its types allow only a number.
await server.run({ port: { host: "127.0.0.1", port: Number(port) } });
