// The floor (../floor), with JSON frames.
import { once } from "node:events";
import WebSocket from "ws";
import { unpack } from "../../server/core/web/turnpike.js";
import { PLAYERS } from "../drift.js";
import { builtProgram } from "../system.js";

let matchesMade = 0;

/** @type {import('../match.js').Adapter} */
export default {
  command: ({ port }) => [builtProgram("turnpike-floor"), port, "json"],

  createMatch: async () => Array(PLAYERS).fill(matchesMade++),

  async connect({ port }, match, onTurn) {
    const socket = new WebSocket(`ws://127.0.0.1:${port}`);
    await once(socket, "open");
    socket.send(String(match));
    await once(socket, "message");
    socket.on("message", (/** @type {Buffer} */ data, isBinary) => {
      const { turn, frames } = isBinary ? unpack(data) : JSON.parse(data.toString());
      onTurn(turn, frames);
    });
    return {
      order: (_, order) => socket.send(JSON.stringify(order)),
      status: () => Promise.reject(new Error("the floor remembers nothing")),
    };
  },
};
