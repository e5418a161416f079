// Before the start: taking a seat, who has one, and the invitation.

import { account, runAction, client, ensureLogin, go, refresh, update } from "../app.js";
import { el, h } from "../dom.js";
import { accountPanel, nameField } from "../lobby/account.js";
import { aside, button, form, panel } from "../widgets.js";
import { dateTime, title } from "../words.js";
import { entryFor, keepEntry } from "./entry.js";
import { copy } from "./parts.js";
/** @import { Game } from "../games.js" */
/** @import { Match } from "../turnpike.js" */

/** @param {Game} game @param {Match} opened @param {() => void} stopListening */
export function waitingRoom(game, opened, stopListening) {
  const path = `matches/${opened.id}`;
  let entry = entryFor(opened.id);
  /** @type {unknown} */
  let home;
  /** What joining would risk, or why it would be refused. @type {string[]} */
  let stakes = [];

  async function loadStakes() {
    const asked = entry;
    const sentences = await client.call("POST", `${path}/stakes`, { entry }).then(
      (answer) => answer.stakes,
      (error) => [error.message],
    );
    if (asked === entry) stakes = sentences;
    update();
  }

  if (client.token && opened.status === "open") {
    void loadStakes();
    // Without the home there is less to choose from, but the seat can still be taken.
    void client
      .call("GET", `games/${game.name}/home`)
      .then(
        (found) => (home = found),
        () => {},
      )
      .then(update);
  }

  const join = () =>
    runAction(async () => {
      await ensureLogin();
      // The socket must reconnect with the token, or it would show the start as a spectator sees it.
      stopListening();
      history.replaceState(null, "", location.pathname);
      await client.call("POST", `${path}/seats`, { entry }).finally(refresh);
    });

  const callOff = () =>
    confirm("Call the match off for everyone?") &&
    runAction(() => client.call("DELETE", path).then(() => go("./")));

  /** @param {Match} match @param {number | null} seat */
  return (match, seat) => {
    const isCreator = match.creator === account()?.id;
    /** @param {"POST" | "DELETE"} method @param {string} route @param {object} [body] */
    const callRoute = (method, route, body) =>
      runAction(() => client.call(method, path + route, body));
    /** @param {"bots" | "drop"} empty */
    const begin = (empty) =>
      (seat !== null || confirm("You have not taken a seat. Start, and only watch?")) &&
      callRoute("POST", "/start", { empty });
    /** @param {unknown} next */
    const change = (next) =>
      runAction(async () => {
        if (seat !== null) await client.call("POST", `${path}/seats`, { entry: next });
        keepEntry(opened.id, (entry = next));
        if (client.token) void loadStakes();
      });
    const choices = [
      game.partyPicker?.(match, entry, change, home),
      match.seed_chosen && el("p", "Its creator chose the seed, and can know every roll."),
      stakes.map((sentence) => el("p.quiet", sentence)),
    ];
    const hasASeatForYou = match.seats.some(
      (each) =>
        each.occupant === "empty" && (!each.reserved_for || each.reserved_for === account()?.id),
    );
    const seats = match.seats.map((each) => {
      const vacancy = each.reserved_for
        ? "Reserved for a player of the last match"
        : "An empty seat";
      const name = h("bdi", { class: each.name ? "name" : "quiet" }, each.name ?? vacancy);
      const party = each.party && el("span.quiet", each.party_text ?? JSON.stringify(each.party));
      const canOpen = isCreator && each.reserved_for && each.reserved_for !== account()?.id;
      const canEmpty = each.occupant === "player" && (each.seat === seat || isCreator);
      const free = () => callRoute("DELETE", `/seats/${each.seat}`);
      return el(
        "li",
        el("div", name, party),
        canOpen && button("Open to anyone", free),
        canEmpty && button(each.seat === seat ? "Leave" : "Remove", free),
      );
    });
    return el(
      "main.narrow",
      seat === null &&
        !hasASeatForYou &&
        panel(
          "You can watch",
          el("p", "Every seat is taken or reserved."),
          !account() && accountPanel(),
        ),
      seat === null &&
        hasASeatForYou &&
        panel(
          match.event ? `Enter ${match.event.name}` : `Join this match of ${title(game.name)}`,
          form(
            "form.stack",
            join,
            el("p", game.info?.form.about),
            nameField({ required: true, autofocus: true }),
            choices,
            el("button.primary", "Take a seat"),
          ),
          (account()?.guest ?? true) &&
            aside("Log in or register", el("div.stack", accountPanel())),
        ),
      panel(
        "Seats",
        el("ul.rows", seats),
        seat !== null && choices,
        el(
          "p.quiet",
          match.event
            ? `${match.event.name} starts on ${dateTime(match.event.starts_ms)}, and gives points for the season.`
            : "The match starts when every seat is taken.",
        ),
      ),
      panel(
        "Invite friends",
        el("p.invitation", match.link),
        el(
          "p.quiet",
          "It opens in a browser. In a terminal, give it to ",
          el("code", "turnpike join"),
          ".",
        ),
        el(
          "div.row",
          button("Copy the link", () => runAction(() => copy(match.link)), {
            class: seat !== null && "primary",
          }),
          isCreator && [
            button("Start with bots", () => begin("bots")),
            button("Start as we are", () => begin("drop")),
            button("Call it off", callOff),
          ],
        ),
      ),
    );
  };
}
