// A round that has been played, shown step by step.

/** @import { Playback } from "../../match/playback.js" */
/** @import { Event, View } from "./types.js" */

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

/** Applies what an event says outright to a view. The rest comes with the next view. @param {View} view @param {Event} event */
function apply({ boss, heroes }, event) {
  const hero = heroes.find((each) => "hero" in event && each.class === event.hero);
  if (hero && (event.kind === "moved" || event.kind === "pushed")) hero.at = event.to;
  if (hero && event.kind === "hurt") hero.hp = event.hp;
  if (event.kind === "ability" && event.ability === "heal")
    heroes.forEach((each) => (each.hp += Number(event.with.includes(each.class))));
  if (event.kind === "ability" || event.kind === "storm")
    boss.hp = Math.max(0, boss.hp - event.damage);
  if (event.kind === "boss_moved") boss.at = event.to;
}

/**
 * The board to show, the step that is playing, and the log of this round so far, or else of the last.
 * @param {Playback<View, Event, unknown>} playback
 */
export function moment(playback) {
  const view = structuredClone(playback.viewBefore(playback.index));
  const begun = Math.ceil(playback.elapsed / STEP_SECONDS);
  const played = steps(playback.playing?.events ?? []).slice(0, begun);
  played.flat().forEach((event) => apply(view, event));
  const count = played.flat().length;
  const log =
    count > 0
      ? playback.playing?.log?.filter(({ event }) => event < count)
      : playback.turns[playback.index - 1]?.log;
  return {
    view,
    step: played.at(-1) ?? [],
    log: log ?? [],
    stepKey: `${playback.index} ${played.length}`,
  };
}
