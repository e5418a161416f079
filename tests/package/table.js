// A match on the server, with a socket for each seat and a spectator's.

import { EventEmitter, once } from "node:events";

/** Resolves once `holds` does, trying again at each of the emitter's changes. */
export async function until(emitter, holds) {
  while (!holds()) await once(emitter, "change");
}

export async function sitDown(Client, server, request) {
  const humans = request.seats - (request.bots ?? 0);
  const clients = [];
  while (clients.length < humans)
    clients.push(new Client(server.url, (await server.guest()).token));
  const match = await clients[0].call("POST", "matches", request);
  for (const client of clients) await client.call("POST", `matches/${match.id}/seats`);
  const changes = new EventEmitter().setMaxListeners(0);
  const viewers = [...clients, new Client(server.url)].map((client) => {
    const viewer = { heard: [] };
    const hear = (message) => {
      viewer.heard.push(message);
      if (message.type === "resolved") viewer.played = message.turn;
      if (message.type === "prompt" || message.type === "over") viewer.last = message;
      changes.emit("change");
    };
    return Object.assign(viewer, { connection: client.follow(match.id, { hear, after: 0 }) });
  });
  /** Until everyone has been asked for a turn after this one that is not a bot's, or the match is over. */
  const settle = (turn) =>
    until(changes, () =>
      viewers.every(
        ({ last }) => last?.type === "over" || (last?.turn > turn && last.waiting.length > 0),
      ),
    );
  await settle(0);

  /** Returns the reason if the server refuses. */
  async function send(seat, message) {
    const { connection, heard, last } = viewers[seat];
    const id = connection.send({ ...message, ...(message.orders && { turn: last.turn }) });
    const answer = () => heard.findLast((each) => each.id === id);
    await until(changes, answer);
    if (answer().type === "error") return answer().message;
    await settle(last.turn);
  }

  return {
    match,
    viewers,
    send,
    settle,
    order: (seat, orders) => send(seat, { type: "orders", orders }),
    close: () => viewers.forEach(({ connection }) => connection.close()),
  };
}
