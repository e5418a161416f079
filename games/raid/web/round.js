// A round that has been played, told step by step.

import { title } from "../../words.js";
import { glyph } from "./common.js";
/** @import { Playback } from "../../match/playback.js" */
/** @import { Event, View } from "./common.js" */

export const STEP_SECONDS = 0.5;
const FOLLOWERS = ["moved", "blocked", "hurt", "pushed", "boss_moved"];

/** Events in the groups that are shown together. @param {Event[]} events */
export function steps(events) {
  /** @type {Event[][]} */
  const groups = [];
  events.forEach((event, index) => {
    const goesOn =
      index > 0 &&
      (FOLLOWERS.includes(event.kind) ||
        (event.kind === "attack" && events[index - 1].kind === "attack"));
    if (goesOn) groups[groups.length - 1].push(event);
    else groups.push([event]);
  });
  return groups;
}

/** Only what an event says outright. The rest comes with the next view. @param {View} view @param {Event} event */
function apply({ boss, heroes }, event) {
  const hero = heroes.find((each) => each.class === event.hero);
  if (hero && (event.kind === "moved" || event.kind === "pushed")) hero.at = event.to;
  if (hero && event.kind === "hurt") hero.hp = event.hp;
  if (event.ability === "heal")
    heroes.forEach((each) => (each.hp += Number(event.with.includes(each.class))));
  if (event.kind === "ability" || event.kind === "storm")
    boss.hp = Math.max(0, boss.hp - event.damage);
  if (event.kind === "boss_moved") boss.at = event.to;
}

/**
 * The board on show, the step that is playing, and what has happened in this round or else the last.
 * @param {Playback<View, Event, unknown>} playback
 */
export function moment(playback) {
  const view = structuredClone(playback.viewBefore(playback.index));
  const played = steps(playback.playing?.events ?? []).slice(
    0,
    Math.ceil(playback.elapsed / STEP_SECONDS),
  );
  played.flat().forEach((event) => apply(view, event));
  const recent =
    played.length > 0 ? played.flat() : (playback.turns[playback.index - 1]?.events ?? []);
  return { view, step: played.at(-1) ?? [], recent, stepKey: `${playback.index} ${played.length}` };
}

/** @param {Event} event @returns {{ text: string, tone?: string }[]} */
export function narrateEvent(event) {
  const hero = title(event.hero ?? "");
  switch (event.kind) {
    case "blocked":
      return [{ text: `The ${hero}'s tile was taken.` }];
    case "ability":
      return [
        { text: `${hero}: ${title(event.ability)}${event.damage ? `, ${event.damage}` : ""}` },
      ];
    case "storm":
      return [{ text: `The storm strikes, ${event.damage}` }];
    case "attack":
      return [{ text: `${event.name} ${event.symbol ? glyph(event.symbol) : ""}`, tone: "bad" }];
    case "hurt":
      return [
        { text: `The ${hero} ${event.hp ? `takes ${event.damage}` : "falls"}.`, tone: "bad" },
      ];
    case "learned":
      return [{ text: `Now you know ${glyph(event.symbol)}: ${event.meaning}`, tone: "magic" }];
    case "ultimate":
      return [{ text: "The Ultimate!", tone: "bad" }];
    case "restarted":
      return [{ text: "The level begins again." }];
    default:
      return [];
  }
}

/** @param {Event} event */
export function notable(event) {
  const isNotable = ["learned", "ultimate", "restarted", "hurt"].includes(event.kind);
  return isNotable ? narrateEvent(event)[0].text : undefined;
}
