// Waiting in a game's queue.

import { runAction, client, ensureLogin, go, header, poll, redirect } from "../app.js";
import { el, h } from "../dom.js";
import { goesAnyway } from "../lobby/start.js";
import { button, panel } from "../widgets.js";
import { counted, timeLeft, title } from "../words.js";
/** @import { Screen } from "../app.js" */
/** @import { Queued, Stakes } from "../protocol.js" */

const POLL_MS = 500;

/** @param {string} game @returns {Promise<Screen>} */
export async function queue(game) {
  const path = `games/${encodeURIComponent(game)}/queue`;
  await ensureLogin();
  /** @type {Stakes} */
  const { entry, stakes, warning } = await client.call("GET", `${path}/stakes`);
  if (!(await goesAnyway(warning ?? undefined))) {
    redirect("./");
    return { title: () => "Turnpike", render: () => null };
  }
  /** @type {Queued} */
  let place = await client.call("POST", path, { entry });
  let isWaiting = true;

  /** Replaces this address, so that going back does not join the queue again. @param {string} next */
  function moveOn(next) {
    isWaiting = false;
    redirect(next);
  }

  const stop = poll(async () => {
    place = await client.call("GET", path);
    if (isWaiting && place.match) moveOn(`m/${place.match}`);
  }, POLL_MS);

  // `keepalive` lets the request outlive the tab.
  const leaveWithTheTab = () => {
    const headers = { Authorization: `Bearer ${client.token}` };
    const request = { method: "DELETE", headers, keepalive: true };
    fetch(new URL(path, client.api), request).catch(() => {});
  };
  addEventListener("pagehide", leaveWithTheTab);

  async function leave() {
    isWaiting = false;
    return (await client.call("DELETE", path)).match;
  }

  const leaveForTheLobby = () =>
    runAction(async () => {
      const found = await leave();
      moveOn(found ? `m/${found}` : "./");
    });

  function status() {
    // If they were refused a seat, joining again says why.
    const rejoin = button("Join it again", () => moveOn(location.href));
    if (!place.queued && !place.match) return panel("You are no longer in the queue", rejoin);
    const others = place.players > 1 && `${counted(place.players - 1, "other player")} waiting.`;
    return panel(
      `Looking for a match of ${title(game)}`,
      h("p", { role: "status" }, others || "Nobody else is waiting yet."),
      el("p.quiet", `Bots take the empty seats in ${timeLeft(place.bots_in_ms ?? 0)}.`),
      stakes.map((sentence) => el("p.quiet", sentence)),
      button("Leave the queue", leaveForTheLobby),
    );
  }

  return {
    title: () => "Looking for a match · Turnpike",
    render: () => [header(el("h1", `${title(game)} queue`)), el("main.narrow", status())],
    close() {
      stop();
      removeEventListener("pagehide", leaveWithTheTab);
      // The server skips a player who has stopped polling, so a failure does no harm.
      if (isWaiting)
        leave().then(
          (found) => found && go(`m/${found}`),
          () => {},
        );
    },
  };
}
