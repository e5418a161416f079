// The matches that are not over, with who each waits for.

import { client } from "../app.js";
import { el, h } from "../dom.js";
import { ask } from "../input.js";
import { panel } from "../widgets.js";
import { dotted, timeLeft, title } from "../words.js";
import { accountLink, actionsOf, matchLink, pagedList } from "./parts.js";
/** @import { LiveMatch, SeatInfo } from "../protocol.js" */

/** @param {LiveMatch} match */
function awaited({ status, seats, waiting, event }) {
  if (status === "open") return event ? `The start of ${event.name}` : "More players";
  const names = waiting.map((seat, index) => [index > 0 && ", ", el("bdi", seats[seat].name)]);
  return names.length > 0 ? names : "The next turn";
}

/** @returns {import("./parts.js").Section} */
export function matches() {
  const list = pagedList("matches", "matches");
  const action = actionsOf(list.load);

  /** @param {LiveMatch} match @param {SeatInfo} player */
  function seatLine({ id, code, connected }, { seat, account, name, removed }) {
    const remove = async () =>
      (await ask(`Remove ${name} from ${code}? They cannot come back.`, "Remove")) &&
      client.call("DELETE", `host/matches/${id}/players/${account}`);
    const state = removed ? "removed" : !connected.includes(seat) && "not connected";
    return h(
      "li.row",
      { key: seat },
      accountLink(account ?? "", name),
      state && el("span.quiet", state),
      !removed && action("Remove", remove, `Remove ${name} from ${code}`),
    );
  }

  /** @param {LiveMatch} match */
  function row(match) {
    const { id, code, game, status, turn, seats, deadline_ms } = match;
    const end = async () =>
      (await ask(`End ${code} for everyone, with no result?`, "End it")) &&
      client.call("DELETE", `host/matches/${id}`);
    const about = dotted(
      match.event?.name ?? title(game),
      match.summary ?? false,
      status === "running" && `turn ${turn}`,
      match.private && "private",
    );
    return [
      [matchLink(code), el("div.quiet", about)],
      el("ul", ...seats.filter((each) => each.account).map((each) => seatLine(match, each))),
      [el("span.quiet.in-place-of-a-heading", "Waits for "), awaited(match)],
      [
        !(match.event && status === "open") && timeLeft(client.now() - match.waiting_since_ms),
        deadline_ms && el("div.quiet", `${timeLeft(deadline_ms - client.now())} left`),
      ],
      action("End", end, `End ${code}`),
    ];
  }

  const headings = ["Match", "Players", "Waits for", "Has waited", "Action"];
  return {
    load: list.load,
    render: () => panel("Live matches", list.render(headings, row)),
  };
}
