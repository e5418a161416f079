// Making a match, and taking a seat.

import { runAction, client, ensureLogin, go } from "../app.js";
import { ask } from "../input.js";

/** Takes a seat with the entry that the server suggests, and returns whether the player went on. @param {string} id */
export async function takeSeat(id) {
  const { entry, warning } = await client.call("GET", `matches/${id}/stakes`);
  if (!(await goesAnyway(warning))) return false;
  await client.call("POST", `matches/${id}/seats`, { entry });
  return true;
}

/** Whether the player goes on in spite of a warning, if there is one. @param {string | undefined} warning */
export const goesAnyway = async (warning) => !warning || ask(`${warning} Go anyway?`, "Go anyway");

/**
 * Makes a match, seats its creator, and goes to it.
 * @param {object} request
 * @param {{ showsStakes?: boolean, teaches?: boolean }} [how] With `showsStakes`, the player takes the
 *   seat there if that would start the match.
 */
export function start(request, { showsStakes, teaches } = {}) {
  return runAction(async () => {
    await ensureLogin();
    /** @type {import("../protocol.js").Match} */
    const { id, code, seats } = await client.call("POST", "matches", request);
    const empty = seats.filter((each) => each.occupant === "empty").length;
    let isWanted = false;
    try {
      isWanted = empty === 0 || (empty === 1 && showsStakes) || (await takeSeat(id));
    } finally {
      if (!isWanted) await client.call("DELETE", `matches/${id}`);
    }
    if (isWanted) go(`m/${code}`, { teaches });
  });
}
