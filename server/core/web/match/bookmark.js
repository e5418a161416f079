// How much of a slow match its player has been shown, on any device.

import { account, client } from "../app.js";
/** @import { Match } from "../turnpike.js" */

const SLOW_TURN_MS = 600_000;

/** @param {Match} match */
const isKept = (match) =>
  match.status === "running" &&
  (match.turn_ms ?? 0) >= SLOW_TURN_MS &&
  match.seats.some((each) => each.account && each.account === account()?.id);

/** The last turn that they saw, if they have missed some. @param {Match} match @returns {Promise<number | undefined>} */
export async function leftOffAt(match) {
  if (!isKept(match)) return;
  const { seen } = await client.call("GET", `matches/${match.id}/bookmark`);
  return seen < match.turn - 1 ? seen : undefined;
}

/** @param {Match} match @param {number} seen */
export async function markSeen(match, seen) {
  if (isKept(match)) await client.call("POST", `matches/${match.id}/bookmark`, { seen });
}
