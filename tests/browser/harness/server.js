// The built programs: a server on a database of its own, and the terminal client.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import xterm from "@xterm/headless";
import { Client } from "../../../server/core/web/turnpike.js";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");
export const HOST_KEY = "a-key-of-the-host-for-tests";
const PROGRAMS = join(TARGET, "debug");

export class Server {
  #process;
  #terminals = [];

  /** `words` are a program and its flags. */
  static async start(words = ["turnpike-server"]) {
    const server = Object.assign(new Server(), { words });
    server.folder = await mkdtemp(join(tmpdir(), "turnpike-browser-"));
    await server.run();
    return server;
  }

  /** After a crash it comes back at the same address. */
  async run() {
    const listen = this.url ? new URL(this.url).host : "127.0.0.1:0";
    const flags = ["--listen", listen, "--database-url", `sqlite://${this.folder}/turnpike.db`];
    if (this.words.includes("dev")) flags.splice(2);
    this.#process = spawn(join(PROGRAMS, this.words[0]), [...this.words.slice(1), ...flags], {
      stdio: ["ignore", "pipe", "inherit"],
      env: { TMPDIR: this.folder, RUST_LOG: "warn", TURNPIKE_WAIT_MAX: "forever" },
    });
    const [greeting] = await once(createInterface(this.#process.stdout), "line");
    this.url = greeting.match(/http:[^,]+/)[0];
  }

  async crash() {
    if (this.#process.kill("SIGKILL")) await once(this.#process, "exit");
  }

  async stop() {
    for (const terminal of this.#terminals) terminal.kill("SIGKILL");
    await this.crash();
    await rm(this.folder, { recursive: true });
  }

  /** Runs one of the host's commands, and gives what it printed. */
  command(...words) {
    const database = ["--database-url", `sqlite://${this.folder}/turnpike.db`];
    const program = join(PROGRAMS, this.words[0]);
    return execFileSync(program, [...words, ...database], { env: {}, encoding: "utf8" });
  }

  /** A client for a user of the host's own system. The server needs `HOST_KEY`. */
  async member(name) {
    const request = { external_id: name, name };
    const login = await new Client(this.url, HOST_KEY).call("POST", "host/sessions", request);
    return Object.assign(new Client(this.url, login.token), { login });
  }

  /** Uses the page's own module, outside any page. */
  async guest(name) {
    const client = new Client(this.url);
    client.token = (await client.call("POST", "guests", { name })).token;
    return client;
  }

  /** The lines of a match's replay. */
  async replay(code) {
    const text = await (await new Client(this.url).request("GET", `matches/${code}/replay`)).text();
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }

  /** Runs the client on a pseudo-terminal, which `script` provides. */
  terminal(commandLine) {
    const env = {
      PATH: `${PROGRAMS}:${process.env.PATH}`,
      TERM: "xterm",
      TURNPIKE_SERVER: this.url,
      TURNPIKE_CONFIG_DIR: this.folder,
    };
    const child = spawn(
      "script",
      ["-qfec", `stty rows 30 cols 120; exec turnpike ${commandLine}`, "/dev/null"],
      { env },
    );
    this.#terminals.push(child);
    const screen = new xterm.Terminal({ rows: 30, cols: 120, allowProposedApi: true });
    child.stdout.on("data", (bytes) => screen.write(bytes));
    const line = (_, row) => screen.buffer.active.getLine(row).translateToString();
    return {
      type: (keys) => child.stdin.write(keys),
      async shows(pattern) {
        for (;;) {
          const found = Array.from({ length: screen.rows }, line).join("\n").match(pattern);
          if (found) return found[0];
          await new Promise((wake) => screen.onWriteParsed(wake));
        }
      },
    };
  }
}
