// How much of a slow match its player has been shown, on any device.

import { client } from "../app.js";
import { ownSeat } from "./parts.js";
/** @import { Match } from "../turnpike.js" */

const SLOW_TURN_MS = 600_000;

/** @param {Match} match */
const isKept = (match) =>
  match.status !== "open" && (match.turn_ms ?? 0) >= SLOW_TURN_MS && ownSeat(match) !== null;

/** The last turn that they saw, if they have missed some. @param {Match} match @returns {Promise<number | undefined>} */
export async function leftOffAt(match) {
  if (!isKept(match)) return;
  const { seen } = await client.call("GET", `matches/${match.id}/bookmark`);
  return seen < match.turn - Number(match.status === "running") ? seen : undefined;
}

/** @param {Match} match @param {number} seen */
export async function markSeen(match, seen) {
  if (isKept(match)) await client.call("POST", `matches/${match.id}/bookmark`, { seen });
}
