// What live matches and replays have in common.

import { tell } from "../app.js";
import { h } from "../dom.js";
import { listed } from "../words.js";
/** @import { Game, Table } from "../games.js" */

/** @param {Table} table @param {number} seat */
export const nameOf = (table, seat) => table.match.seats[seat]?.name ?? "?";

/** As in "Waiting for Ann and Bo.", or nothing. @param {Table} table */
export function awaited(table) {
  const names = table.waiting
    .filter((seat) => seat !== table.seat)
    .map((seat) => nameOf(table, seat));
  if (names.length > 3) names.splice(2, Infinity, `${names.length - 2} more`);
  return names.length > 0 ? `Waiting for ${listed(names)}.` : "";
}

/** @param {Game["keys"]} keys */
export function keysHelp(keys) {
  const rows = keys.map(([key, deed]) => [h("dt", {}, key), h("dd", {}, deed)]);
  return h("details.drop.keys", {}, h("summary", {}, "Keys"), h("dl.panel", {}, rows));
}

/** A page that came over plain HTTP has no clipboard, and shows the link instead. @param {string} address */
export async function copy(address) {
  if (!isSecureContext) return void prompt("Copy this link:", address);
  await navigator.clipboard.writeText(address);
  tell("The link is copied.");
}
