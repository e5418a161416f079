// The tab for the gang's members, its recruits and its dead.

import { link } from "../../../app.js";
import { el, h } from "../../../dom.js";
import { aside, bar, button, panel } from "../../../widgets.js";
import { dateTime, timeLeft } from "../../../words.js";
import { dollars, offerRow, tilePanel } from "./offers.js";
/** @import { Act } from "../../../lobby/home.js" */
/** @import { Gang, Member, Recruit } from "../types.js" */
/** @import { Desk } from "./home.js" */

/** @param {Member | Recruit} person */
const skills = ({ name, driving, gunnery, speed }) => [
  el("h3", name),
  el("p.quiet", `Driving ${driving} · gunnery ${gunnery} · speed ${speed}`),
];

/** @param {Member} member @param {Act} act */
function memberTile(member, act) {
  const { id, name, health, heals_in_ms, matches_won, matches_played, in_match, fights } = member;
  const healing = heals_in_ms > 0 && !in_match ? `, whole in ${timeLeft(heals_in_ms)}` : "";
  const dismiss = () =>
    act({ do: "dismiss", member: id }, [`Dismiss ${name} for good?`, "Dismiss"]);
  const record = fights.map(({ match, text }) => el("li", link(`m/${match}?replay`, text)));
  const offers = member.offers.map((offer) =>
    offerRow(offer, offer.cost > 0 ? "Treat" : "Choose", act),
  );
  return h(
    "li.tile",
    { key: id },
    skills(member),
    bar(health / 100),
    el(
      "p",
      `Health ${health}${healing}. Won ${matches_won} of ${matches_played}. Vehicles beaten: ${member.vehicles_beaten}.`,
    ),
    member.notes.map((text) => el("p.quiet", text)),
    offers.length > 0 && el("ul.rows.offers", offers),
    record.length > 0 && aside("Fights", el("ul.rows", record)),
    button(in_match ? "In a match" : "Dismiss", dismiss, { disabled: Boolean(in_match) }),
  );
}

/** @param {Gang} gang @param {Desk} desk */
export function crew(gang, { act }) {
  const recruits = gang.recruits.map((recruit) => {
    const { id, name, price } = recruit;
    const hire = () =>
      act({ do: "hire", recruit: id }, [`Hire ${name} for ${dollars(price)}?`, "Hire"]);
    return h(
      "li.tile",
      { key: id },
      skills(recruit),
      button(`Hire, ${dollars(price)}`, hire, { disabled: price > gang.money }),
    );
  });
  const dead = gang.memorial.map(({ name, died_ms, match, text }) =>
    el(
      "li",
      el("div", el("strong", `${name}, ${dateTime(died_ms)}`), el("p.quiet", text)),
      link(`m/${match}?replay`, "Last fight", { class: "button" }),
    ),
  );
  return [
    tilePanel(
      "Crew",
      gang.members.map((each) => memberTile(each, act)),
      "Nobody yet. Your first match brings a rookie.",
    ),
    tilePanel("For hire", recruits, "Nobody is looking for work."),
    dead.length > 0 && panel("Memorial", el("ul.rows.offers", dead)),
  ];
}
