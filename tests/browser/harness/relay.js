// A TCP relay in front of a server, to count, delay or read what passes.

import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Receiver } from "ws";

/** `sockets` has, for each WebSocket, the messages that its client sent. */
export async function relayTo(server, roundTripMs = 0) {
  const relay = { bytesDown: 0, requests: [], sockets: [] };
  const listener = createServer((near) => {
    const far = connect(new URL(server.url).port, "127.0.0.1");
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      from.setNoDelay().on("data", (bytes) => setTimeout(() => to.write(bytes), roundTripMs / 2));
      from.on("error", () => to.destroy());
      from.on("close", () => setTimeout(() => to.end(), roundTripMs / 2));
    }
    far.on("data", (bytes) => (relay.bytesDown += bytes.length));
    let receiver;
    near.on("data", (bytes) => {
      // A copy, as the receiver unmasks in place.
      if (receiver) return receiver.write(Buffer.from(bytes));
      const [request] = String(bytes).match(/^[A-Z]+ \S+(?= HTTP)/) ?? [];
      if (request) relay.requests.push(request);
      if (!request?.endsWith("/ws")) return;
      const sent = [];
      relay.sockets.push(sent);
      receiver = new Receiver({ isServer: true });
      receiver.on("message", (text) => sent.push(JSON.parse(text)));
    });
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(relay, { url: `http://127.0.0.1:${listener.address().port}` });
}
