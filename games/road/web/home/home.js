// The gang at home, in tabs: its town, the map, the garage, the market and the crew.

import { client, notify, poll } from "../../../app.js";
import { el, h } from "../../../dom.js";
import { homeScreen } from "../../../lobby/home.js";
import { button } from "../../../widgets.js";
import { title } from "../../../words.js";
import { crew } from "./crew.js";
import { garage } from "./garage.js";
import { map } from "./map.js";
import { market } from "./market.js";
import { dollars } from "./offers.js";
import { town } from "./town.js";
/** @import { Child } from "../../../dom.js" */
/** @import { Act } from "../../../lobby/home.js" */
/** @import { Match } from "../../../turnpike.js" */
/** @import { Gang } from "../types.js" */

/** @typedef {{ act: Act, open: (tab: string) => void, waitingRooms: Match[] }} Desk What a tab can use. */

/** @type {Record<string, (gang: Gang, desk: Desk) => Child>} */
const TABS = { Town: town, Map: map, Garage: garage, Market: market, Crew: crew };

/** @param {Gang} first */
export function home(first) {
  /** @type {Match[]} */
  let waitingRooms = [];
  const stop = poll(async () => {
    waitingRooms = (await client.call("GET", "matches?status=open&game=road")).matches;
  });
  /** It is kept in the history, so that a reload or Back returns to it. @type {string} */
  let tab = history.state?.tab ?? "Town";
  /** @param {string} name */
  function open(name) {
    history.replaceState({ ...history.state, tab: (tab = name) }, "");
    scrollTo(0, 0);
  }
  let last = first;
  const screen = homeScreen("road", "Wasteland", first, (gang, act) => {
    const hasArrived = gang.town !== last.town;
    if (hasArrived) notify(`You have reached ${title(gang.town)}.`);
    if (hasArrived || (gang.ambush && !last.ambush)) open("Town");
    last = gang;
    const tabs = Object.keys(TABS).map((name) =>
      button(name, () => open(name), { "aria-pressed": name === tab }),
    );
    return {
      balance: dollars(gang.money),
      hasProgress: gang.results.length + gang.cars.length > 0,
      body: [
        el("nav.tabs", tabs),
        h("div.stack", { key: tab }, TABS[tab](gang, { act, open, waitingRooms })),
      ],
    };
  });
  return { ...screen, close: () => (stop(), screen.close?.()) };
}
