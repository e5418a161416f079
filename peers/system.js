// Starting and killing a server, and reading what it costs. Linux only.
import { spawn } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import net from "node:net";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const TICKS_PER_SECOND = 100; // USER_HZ, the unit of /proc/PID/stat.

/**
 * User and system CPU seconds used so far by a process and all its descendants.
 * @param {number} root
 */
export function cpuSeconds(root) {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
        const f = stat
          .slice(stat.lastIndexOf(")") + 2)
          .split(" ")
          .map(Number);
        return { pid: Number(pid), parent: f[1], ticks: f[11] + f[12] + f[13] + f[14] };
      } catch {
        return []; // It exited after the listing.
      }
    });
  const tree = all.filter(({ pid }) => pid === root);
  if (tree.length === 0) throw new Error(`no process ${root}`);
  for (const { pid } of tree) tree.push(...all.filter(({ parent }) => parent === pid));
  return tree.reduce((sum, { ticks }) => sum + ticks, 0) / TICKS_PER_SECOND;
}

/** The resident set of one process. @param {number} pid */
export const rssKiB = (pid) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);

/** @type {net.Socket[]} */
const sockets = [];
subscribe("net.client.socket", (made) => {
  sockets.push(/** @type {{socket: net.Socket}} */ (made).socket);
});

/** TCP payload bytes received so far on every socket this process has opened. */
export const bytesReceived = () => sockets.reduce((sum, socket) => sum + socket.bytesRead, 0);

/** The path of a program that cargo has built. @param {string} name */
export const builtProgram = (name) =>
  resolve(process.env.TURNPIKE_BIN ?? `${import.meta.dirname}/../target/release`, name);

export async function freePort() {
  const probe = net.createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = /** @type {net.AddressInfo} */ (probe.address());
  await once(probe.close(), "close");
  return port;
}

/** @param {number} port */
const accepts = (port) =>
  new Promise((resolve) => {
    const socket = net.connect(port, "127.0.0.1");
    socket.on("error", () => resolve(false)).on("connect", () => resolve(Boolean(socket.end())));
  });

/**
 * Runs a command from this folder and waits until it listens. It is killed when we exit.
 * @param {(string | number)[]} command
 * @param {number} port
 * @param {(line: string) => void} onStderr
 */
export async function startServer([file, ...args], port, onStderr) {
  const child = spawn(String(file), args.map(String), {
    cwd: import.meta.dirname,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), exited);
  process.on("exit", kill);
  createInterface(child.stderr).on("line", onStderr);
  for (let tries = 0; !(await accepts(port)); tries++) {
    if (child.exitCode !== null || tries === 1000) throw new Error("the server did not start");
    await sleep(20);
  }
  return { pid: Number(child.pid), kill };
}
