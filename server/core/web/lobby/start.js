// Making a match.

import { runAction, client, ensureLogin, go } from "../app.js";

/**
 * Makes a match and goes to it, seated unless the player has more to choose there.
 * @param {object} request @param {boolean} [takesSeat]
 */
export function start(request, takesSeat = true) {
  return runAction(async () => {
    await ensureLogin();
    const { id, code, status } = await client.call("POST", "matches", request);
    try {
      if (takesSeat && status === "open") await client.call("POST", `matches/${id}/seats`);
    } catch (error) {
      await client.call("DELETE", `matches/${id}`);
      throw error;
    }
    go(`m/${code}`);
  });
}
