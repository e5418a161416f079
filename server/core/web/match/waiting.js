// Before the start: taking a seat, who has one, and the invitation.

import { account, runAction, client, ensureLogin, go, refresh, update } from "../app.js";
import { el, h } from "../dom.js";
import { ask } from "../input.js";
import { accountPanel, nameField } from "../lobby/account.js";
import { goesAnyway } from "../lobby/start.js";
import { aside, button, form, panel } from "../widgets.js";
import { dateTime, title } from "../words.js";
import { copy } from "./parts.js";
/** @import { Game } from "../games.js" */
/** @import { Stakes } from "../protocol.js" */
/** @import { Match } from "../turnpike.js" */

/** After any other failure, the seat is still worth a try. */
const REFUSALS = ["invalid_entry", "forbidden"];
const LEAVING_AS_CREATOR =
  "Leave? Another player takes the match over. If there is none, it is called off.";

/** @param {Game} game @param {Match} opened @param {() => void} stopListening */
export function waitingRoom(game, opened, stopListening) {
  const path = `matches/${opened.id}`;
  /** What the player would bring. @type {unknown} */
  let entry;
  /** @type {unknown} */
  let home;
  /** What that would risk. @type {Partial<Stakes>} */
  let stakes = {};
  /** Why the server would refuse the seat. */
  let refusal = "";
  let [loads, isLoaded, hasChosen, isSeated] = [0, !client.token, false, false];

  /** Until the player chooses, and once they are seated, the entry is the server's. */
  async function load() {
    const [own, isChoosing] = [++loads, hasChosen && !isSeated];
    const [answer, found] = await Promise.allSettled([
      client.call(
        isChoosing ? "POST" : "GET",
        `${path}/stakes`,
        isChoosing ? { entry } : undefined,
      ),
      // Without the home there is less to choose from, but the seat can still be taken.
      client.call("GET", `games/${game.name}/home`),
    ]);
    if (own !== loads) return;
    if (found.status === "fulfilled") home = found.value;
    stakes = answer.status === "fulfilled" ? answer.value : {};
    const isRefused = answer.status === "rejected" && REFUSALS.includes(answer.reason.code);
    [refusal, isLoaded] = [isRefused ? answer.reason.message : "", true];
    if (answer.status === "fulfilled") entry = stakes.entry;
    update();
  }

  /** Another tab may have changed the player's seat, or the creator removed them. @param {number | null} seat */
  function onChange(seat) {
    const hasLeft = isSeated && seat === null;
    if (hasLeft) hasChosen = false;
    isSeated = seat !== null;
    if (client.token && (isSeated || hasLeft || loads === 0)) void load();
  }

  const join = () =>
    runAction(async () => {
      if (!(await goesAnyway(stakes.warning ?? undefined))) return;
      await ensureLogin();
      // The socket must reconnect with the token, or it would show the start as a spectator sees it.
      stopListening();
      history.replaceState(null, "", location.pathname);
      await client.call("POST", `${path}/seats`, { entry }).finally(refresh);
    });

  const callOff = async () =>
    (await ask("Call the match off for everyone?", "Call it off")) &&
    runAction(() => client.call("DELETE", path).then(() => go("./")));

  /** @param {Match} match @param {number | null} seat */
  function render(match, seat) {
    const isCreator = match.creator === account()?.id;
    /** @param {"POST" | "DELETE"} method @param {string} route @param {object} [body] */
    const callRoute = (method, route, body) =>
      runAction(() => client.call(method, path + route, body));
    /** @param {"bots" | "drop"} empty */
    const begin = async (empty) =>
      (seat !== null ||
        (await ask("You have not taken a seat. Start, and only watch?", "Start"))) &&
      callRoute("POST", "/start", { empty });
    /** @param {unknown} next */
    const change = (next) =>
      runAction(async () => {
        if (seat !== null) await client.call("POST", `${path}/seats`, { entry: next });
        [entry, hasChosen] = [next, true];
        if (client.token) void load();
      });
    const choices = [
      isLoaded && game.partyPicker?.(match, entry, change, home),
      match.seed_chosen && el("p", "Its creator chose the seed, and can know every roll."),
      stakes.warning && el("p.bad", stakes.warning),
      stakes.stakes?.map((sentence) => el("p.quiet", sentence)),
      refusal && h("p.bad", { role: "alert" }, refusal),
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
      const remove = async () =>
        (await ask(`Remove ${each.name}? They cannot come back.`, "Remove")) && free();
      const leave = async () => (!isCreator || (await ask(LEAVING_AS_CREATOR, "Leave"))) && free();
      return el(
        "li",
        el("div", name, each.bot_account && el("span.quiet", "A bot account"), party),
        canOpen && button("Open to anyone", free),
        canEmpty && (each.seat === seat ? button("Leave", leave) : button("Remove", remove)),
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
            h("button.primary", { disabled: !isLoaded || Boolean(refusal) }, "Take a seat"),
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
            ? `${match.event.name} starts on ${dateTime(match.event.starts_ms)}, and gives points for the season, and for its league if it has one.`
            : "The match starts when every seat is taken.",
          match.deadline_ms &&
            ` If it has not started by ${dateTime(match.deadline_ms)}, it expires.`,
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
  }

  return { render, onChange };
}
