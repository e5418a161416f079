// Turnpike through its JavaScript client, which asks for packed frames.
import { Client } from "../../server/core/web/turnpike.js";
import turnpike, { asPlayer } from "./turnpike.js";

/** @type {import('../match.js').Adapter} */
export default {
  ...turnpike,

  connect: ({ port }, { id, token }, onTurn) =>
    new Promise((seated) => {
      const hear = asPlayer((orders) => connection.submit(orders), onTurn, seated);
      const connection = new Client(`http://127.0.0.1:${port}`, token).follow(id, { hear });
    }),
};
