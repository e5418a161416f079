// Turnpike's drift example, through a plain WebSocket with JSON alone.
import { join } from "node:path";
import WebSocket from "ws";
import { PLAYERS } from "../drift.js";
import { builtProgram } from "../system.js";
/** @import { Message, Submission } from "../../server/core/web/turnpike.js" */
/** @import { OnTurn, Player } from "../match.js" */

/**
 * @param {number} port
 * @param {string} path
 * @param {object} body
 * @param {string} [token]
 * @returns {Promise<any>}
 */
async function post(port, path, body, token) {
  const answer = await fetch(`http://127.0.0.1:${port}/api/v1${path}`, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
  });
  if (!answer.ok) throw new Error(`${path}: ${answer.status} ${await answer.text()}`);
  return answer.json();
}

/**
 * Returns the handler of a seat's messages. The harness counts turns from 0, Turnpike from 1.
 * @param {(orders: Submission) => void} send
 * @param {OnTurn} onTurn
 * @param {(player: Player) => void} seated
 * @returns {(message: Message) => void}
 */
export function asPlayer(send, onTurn, seated) {
  /** @type {{turn: number, orders?: unknown}} */
  let prompt;
  /** @type {(() => void) | undefined} */
  let onAck;
  /** @type {Player} */
  const player = {
    order(turn, orders, acknowledge) {
      onAck = acknowledge;
      send({ type: "orders", turn: turn + 1, orders });
    },
    status: async () => ({ turn: prompt.turn - 1, ordered: prompt.orders !== null }),
  };
  return (message) => {
    if (message.type === "error") throw new Error(`${message.code}: ${message.message}`);
    if (message.type === "accepted") onAck?.();
    if (message.type === "resolved") onTurn(message.turn - 1, message.frames);
    if (message.type !== "prompt") return;
    if (!prompt) seated(player);
    prompt = message;
  };
}

/** @type {import('../match.js').Adapter} */
export default {
  command: ({ port, dir, db }) => [
    builtProgram("turnpike-drift"),
    "--listen",
    `127.0.0.1:${port}`,
    "--database-url",
    db ?? `sqlite://${join(dir, "drift.db")}`,
    "--rate-limits",
    "off",
    // A closed loop is overload on purpose.
    "--wait-max",
    "forever",
  ],

  async createMatch({ port }) {
    const guests = await Promise.all(
      Array.from({ length: PLAYERS }, () => post(port, "/guests", {})),
    );
    const settings = { game: "drift", seats: PLAYERS, turn_ms: 600_000 };
    const { id } = await post(port, "/matches", settings, guests[0].token);
    const tickets = [];
    for (const { token } of guests) {
      const { seat } = await post(port, `/matches/${id}/seats`, {}, token);
      tickets[seat] = { id, token };
    }
    return tickets;
  },

  connect: ({ port }, { id, token }, onTurn) =>
    new Promise((seated, reject) => {
      const socket = new WebSocket(`ws://127.0.0.1:${port}/api/v1/matches/${id}/ws`);
      /** @param {object} message */
      const send = (message) => socket.send(JSON.stringify(message));
      const hear = asPlayer(send, onTurn, seated);
      socket.on("open", () => send({ type: "hello", token })).on("error", reject);
      socket.on("message", (data) => hear(JSON.parse(data.toString())));
    }),
};
