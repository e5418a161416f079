// What a match that is over did to its player's home and rating.

import { client, report, update } from "../app.js";
import { el } from "../dom.js";
import { registerAdvice } from "../lobby/account.js";
import { counted, dotted, signed } from "../words.js";
/** @import { History, Played } from "../protocol.js" */

/** What a match did to a player's rating and their season. @param {Played} result */
export function ratingText({ rating, change, points }) {
  const rated = change !== null && `Rating ${rating} (${signed(change)})`;
  return dotted(rated, points !== null && counted(points, "point"));
}

/** Asks the server, and returns the function that renders its answer. @param {string} matchId */
export function ownResult(matchId) {
  /** @type {Played | undefined} */
  let played;
  void client.call("GET", `history?match=${matchId}`).then((/** @type {History} */ history) => {
    [played] = history.results;
    update();
  }, report);
  return () =>
    played && [
      played.at_home &&
        el(
          "ul.changes",
          played.at_home.map((text) => el("li", text)),
        ),
      ratingText(played) && el("p.name", ratingText(played)),
      played.at_home && registerAdvice(),
    ];
}
