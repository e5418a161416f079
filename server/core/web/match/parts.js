// What live matches and replays have in common.

import { account, notify } from "../app.js";
import { el } from "../dom.js";
import { listed, ordinal } from "../words.js";
/** @import { Game, MatchContext } from "../games.js" */
/** @import { Match } from "../turnpike.js" */

export const TOO_LATE = "That came too late, as the match had moved on.";

/** The seat of the account that is logged in. @param {Match} match */
export const ownSeat = (match) =>
  match.seats.find((each) => each.account && each.account === account()?.id)?.seat ?? null;

/** @param {Match} match */
export const awaitsYou = (match) => match.waiting.includes(ownSeat(match) ?? -1);

/** How a match that is over went for its own player. @param {Match} match */
export function verdict(match) {
  const standings = match.outcome?.standings ?? [];
  const own = standings.find((each) => each.seat === ownSeat(match));
  if (!own) return "over";
  if (own.won) return "you won";
  const hasWinner = standings.some((each) => each.won);
  return hasWinner ? `you came ${ordinal(own.place)} of ${standings.length}` : "over, with no win";
}

/** @param {MatchContext} context @param {number} seat */
export const nameOf = (context, seat) => context.match.seats[seat]?.name ?? "?";

/** As in "Waiting for Ann and Bo.", or nothing. @param {MatchContext} context */
export function waitingText(context) {
  const names = context.waiting
    .filter((seat) => seat !== context.seat)
    .map((seat) => nameOf(context, seat));
  if (names.length > 3) names.splice(2, Infinity, `${names.length - 2} more`);
  return names.length > 0 ? `Waiting for ${listed(names)}.` : "";
}

/** @param {Game["keys"]} keys */
export function keysHelp(keys) {
  const rows = keys.map(([key, action]) => [el("dt", key), el("dd", action)]);
  return rows.length > 0 && el("details.drop.keys", el("summary", "Keys"), el("dl.panel", rows));
}

/** A page that came over plain HTTP has no clipboard, and shows the link instead. @param {string} address */
export async function copy(address) {
  if (!isSecureContext) return void prompt("Copy this link:", address);
  await navigator.clipboard.writeText(address);
  notify("The link is copied.");
}
