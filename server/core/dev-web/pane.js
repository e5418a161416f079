// One seat's or a spectator's screen, inside a frame. The page around it says what to show.

import { client, errorScreen, inWords, show } from "../app.js";
import { loadGameForAMatch } from "../games.js";
import { liveMatch } from "../match/live.js";
import { replay } from "../match/replay.js";
/** @import { Recording } from "../match/recording.js" */
/** @import { Match } from "../protocol.js" */

/**
 * With a `recording`, the pane plays its last turn in place of the live match.
 * @typedef {{ match: Match, seat: number | null, token?: string, recording?: Recording }} PaneContent
 */

let requests = 0;
/** @type {PaneContent | undefined} */
let latest;

/** @param {PaneContent} content */
async function open({ match, seat, token, recording }) {
  const [request, game] = [++requests, await loadGameForAMatch(match.game)];
  if (request !== requests) return;
  show(undefined);
  client.token = token;
  const opening = {
    turn: recording?.turns.length ?? 0,
    isLinked: false,
    viewer: seat,
    plays: true,
  };
  show(recording ? replay(game, recording, opening) : liveMatch(game, match, seat === null));
}

document.body.classList.add("pane");
/** @param {PaneContent} content */
const openOrSayWhy = (content) => open(content).catch((error) => show(errorScreen(inWords(error))));

addEventListener(
  "message",
  ({ source, data }) => source === parent && openOrSayWhy((latest = data)),
);

/** The only links on show are those that take a seat back from another tab, or watch. @param {MouseEvent} event */
function onClick(event) {
  const link = event.target instanceof Element && event.target.closest("a");
  if (!link || !latest) return;
  event.preventDefault();
  event.stopPropagation();
  void openOrSayWhy(link.search === "?watch" ? { ...latest, seat: null } : latest);
}

/** The page around shows it. @param {Event} event */
function reportToParent(event) {
  const { error } = /** @type {ErrorEvent} */ (event);
  const place = String(error?.stack).match(/games\/([^\s)]+:\d+)/)?.[1];
  parent.postMessage(
    { failure: `The screen failed: ${error}${place ? `, at ${place}` : ""}` },
    location.origin,
  );
}

for (const type of ["error", "screenerror"]) addEventListener(type, reportToParent);
addEventListener("click", onClick, { capture: true });
parent.postMessage("ready", location.origin);
