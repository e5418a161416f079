// Drift's boardgame.io game on Turnpike, played by boardgame.io's own client.
import "../../js/prepack.js";
import { playThrough } from "./boardgame.js";
import { serving } from "./turnpike-script.js";
import turnpike from "./turnpike.js";

// Only now has the package its copy of the client.
const { Turnpike } = await import("../../js/src/boardgame/transport.js");

/** @type {import('../match.js').Adapter} */
export default {
  command: (context) => serving("drift-boardgame.js", context),

  createMatch: async (context) =>
    (await turnpike.createMatch(context)).map(({ id, token }, seat) => ({
      matchID: id,
      playerID: `${seat}`,
      credentials: token,
    })),

  connect: (context, ticket, onTurn) =>
    playThrough(Turnpike({ server: `127.0.0.1:${context.port}` }), context, ticket, onTurn),
};
