// Colyseus on its default WebSocket transport.
import { Client } from "@colyseus/sdk";
import { PLAYERS } from "../drift.js";

/** @type {import('../match.js').Adapter} */
export default {
  command: ({ port }) => [process.execPath, "servers/colyseus.js", port],

  // The first player to connect creates the room and leaves its id here for the others.
  async createMatch() {
    const match = {};
    return Array.from({ length: PLAYERS }, () => ({ match }));
  },

  async connect({ port }, ticket, onTurn) {
    const client = new Client(`ws://127.0.0.1:${port}`);
    let room;
    if (ticket.token) room = await client.reconnect(ticket.token);
    else if (ticket.match.id) room = await client.joinById(ticket.match.id);
    else room = await client.create("drift");
    ticket.match.id = room.roomId;
    ticket.token = room.reconnectionToken;
    room.reconnection.enabled = false; // The harness reconnects by calling connect() again.
    room.onMessage("turn", ({ turn, frames }) => onTurn(turn, frames));
    return {
      order(turn, order, onAck) {
        if (onAck) room.send("order", { turn, ...order }, (accepted) => accepted && onAck());
        else room.send("order", { turn, ...order });
      },
      status: () => room.request("status"),
    };
  },
};
