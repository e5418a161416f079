// The tab for the gang's town: going out, squads, jobs and the latest results.

import { link } from "../../../app.js";
import { el, h } from "../../../dom.js";
import { ask } from "../../../input.js";
import { start } from "../../../lobby/start.js";
import { aside, button, panel } from "../../../widgets.js";
import { listed, ordinal, title } from "../../../words.js";
import { dollars, offerRow } from "./offers.js";
/** @import { Match } from "../../../turnpike.js" */
/** @import { Gang, Outing } from "../types.js" */
/** @import { Desk } from "./home.js" */

const SQUAD_SEATS = 4;
const SQUAD_QUESTION =
  "You will be seated in your best car, and can change that while the squad forms. A car that is left behind is lost.";

/** @param {Outing} outing @param {Gang} gang */
function outingRow({ label, about, options, bots }, gang) {
  const isAScout = options.mode === "scout";
  /** @param {number} players */
  const go = (players) =>
    start(
      { game: "road", seats: players + bots, bots, options },
      { showsStakes: options.mode !== "race" },
    );
  const formASquad = async () =>
    (gang.cars.length === 0 || (await ask(SQUAD_QUESTION, "Form a squad"))) && go(SQUAD_SEATS);
  const verb = options.ambush ? "Face it" : isAScout ? "Scout alone" : label.split(" ")[0];
  return h(
    "li",
    { key: label },
    el("div", el("strong", label), el("p.quiet", about)),
    button(verb, () => go(1), { class: isAScout && "primary" }),
    isAScout && !options.ambush && button("Form a squad", formASquad),
  );
}

/** @param {Match} match @param {Gang} gang */
function squadRow({ id, code, options, seats }, gang) {
  const names = seats.flatMap(({ account, name }) => (account && name ? [name] : []));
  const free = seats.filter((each) => each.occupant === "empty" && !each.reserved_for).length;
  if (options.mode !== "scout" || options.ambush || free === 0 || names.length === 0) return [];
  const near = options.town ?? gang.wasteland.towns[0].name;
  const note = near === gang.town ? "" : " It is another town, so you would go in a stock car.";
  return h(
    "li",
    { key: id },
    el(
      "div",
      el("bdi.name", listed(names)),
      el("p.quiet", `Near ${title(near)}, ${free} free.${note}`),
    ),
    link(`m/${code}`, "Join", { class: "button" }),
  );
}

/** @param {Gang["results"]} results */
function lastMatches(results) {
  const rows = results.map(({ match, mode, won, place, headline, changes = [] }) =>
    el(
      "li",
      el(
        "div",
        el("strong", headline ?? `${title(mode)}: you ${won ? "won" : `came ${ordinal(place)}`}`),
        changes.join(" "),
      ),
      link(`m/${match}?replay`, "Replay", { class: "button" }),
    ),
  );
  const earlier = rows.length > 1 && aside("Earlier matches", el("ul.rows", rows.slice(1)));
  return rows.length > 0 && panel("Your last match", el("ul.rows", rows[0]), earlier);
}

/** @param {Gang} gang @param {Desk} desk */
export function town(gang, { act, open, waitingRooms }) {
  const here = gang.wasteland.towns.find((each) => each.name === gang.town);
  const squads = waitingRooms.flatMap((match) => squadRow(match, gang));
  const jobs = gang.jobs.map(({ offer, is_taken, pay }) =>
    offerRow(
      { ...offer, label: `${is_taken ? "Drop" : "Take"} the job: ${offer.label}` },
      is_taken ? "Drop" : "Take",
      act,
      `${is_taken ? "Taken: " : ""}${offer.label}, for ${dollars(pay)}`,
    ),
  );
  const advice = el(
    "p.row.advice",
    el(
      "span",
      "You have no car. A stock one earns a wage. Your own earns salvage, and can be lost.",
    ),
    button("Buy a car", () => open("Garage")),
  );
  return [
    gang.ambush
      ? panel("Ambush", el("ul.rows.offers", outingRow(gang.ambush, gang)))
      : panel(
          title(gang.town),
          el("p", `${here?.about}.`),
          gang.cars.length === 0 && advice,
          el(
            "ul.rows.offers",
            gang.outings.map((each) => outingRow(each, gang)),
          ),
        ),
    panel(
      "Squads forming",
      squads.length > 0 ? el("ul.rows.offers", squads) : el("p.quiet", "None now."),
    ),
    lastMatches(gang.results),
    panel("Jobs", el("ul.rows.offers", jobs)),
  ];
}
