// One seat's or a spectator's screen, inside a frame. The page around it says what to show.

import { client, errorScreen, inWords, show } from "../app.js";
import { loadGameForAMatch } from "../games.js";
import { liveMatch } from "../match/live.js";
import { replay } from "../match/replay.js";
/** @import { Recording } from "../match/recording.js" */
/** @import { Match } from "../protocol.js" */

/**
 * With a `recording`, the pane shows its end in place of the live match.
 * @typedef {{ match: Match, seat: number | null, token?: string, recording?: Recording }} PaneContent
 */

let requests = 0;

/** @param {PaneContent} content */
async function open({ match, seat, token, recording }) {
  const [request, game] = [++requests, await loadGameForAMatch(match.game)];
  if (request !== requests) return;
  show(undefined);
  client.token = token;
  const opening = { turn: Infinity, isLinked: false, viewer: seat };
  show(recording ? replay(game, recording, opening) : liveMatch(game, match, seat === null));
}

document.body.classList.add("pane");
addEventListener("message", ({ source, data }) => {
  if (source === parent) open(data).catch((error) => show(errorScreen(inWords(error))));
});
parent.postMessage("ready", location.origin);
