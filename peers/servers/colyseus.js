// Usage: node colyseus.js PORT
import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { PLAYERS, isOrder, noOrders, simulate, startingGrid } from "../drift.js";

/** @import { Client } from "@colyseus/core" */
/** @import { Order } from "../drift.js" */

class DriftRoom extends Room {
  maxClients = PLAYERS;
  turn = 0;
  cars = startingGrid();
  orders = noOrders();
  /** @type {string[]} Client ids, by seat. */
  seats = [];

  onCreate() {
    // A handler's return value is sent only to a client that asked for a reply.
    this.onMessage("order", (client, message) => this.takeOrder(client, message));
    this.onMessage("status", (client) => ({
      turn: this.turn,
      ordered: this.orders[this.seats.indexOf(client.sessionId)] !== null,
    }));
  }

  /** @param {Client} client */
  onJoin(client) {
    this.seats.push(client.sessionId);
  }

  /** @param {Client} client */
  onDrop(client) {
    this.allowReconnection(client, 60);
  }

  /** @param {Client} client @param {Order & {turn: number}} message */
  takeOrder(client, message) {
    const seat = this.seats.indexOf(client.sessionId);
    if (!isOrder(message) || message.turn !== this.turn || this.orders[seat]) return false;
    this.orders[seat] = message;
    if (this.orders.every((order) => order !== null)) {
      const { cars, frames } = simulate(this.cars, this.orders);
      this.broadcast("turn", { turn: this.turn, frames });
      this.cars = cars;
      this.orders = noOrders();
      this.turn++;
    }
    return true;
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("drift", DriftRoom);
await server.listen(Number(process.argv[2]), "127.0.0.1");
