// The moment of a turn that is being shown.

import { TICKS, isHero } from "./common.js";
/** @import { Playback, Turn } from "../../match/playback.js" */
/** @import { Happening, Frames, View } from "./types.js" */

/** The pause between two actions that have no ticks, and after the last, in seconds. */
const BEAT = 0.5;
const TURNS_LOGGED = 14;

/** When each event is shown, and how long the turn takes. @param {Turn<View, Happening, Frames>} turn */
export function schedule({ events, frames }) {
  let [now, seconds] = [0, Math.max(frames?.ticks ?? 0, 1) / TICKS];
  const timed = events.map((event, index) => {
    const hasTick = typeof event.tick === "number";
    now = hasTick
      ? Number(event.tick) / TICKS
      : now + (event.kind === "acted" && index > 0 ? BEAT : 0);
    const isAnEnding = event.kind === "won" || (event.kind === "ran" && event.escaped);
    seconds = Math.max(seconds, now + BEAT * (isAnEnding ? 2 : Number(!hasTick)));
    return { at: now, event };
  });
  return { timed, seconds };
}

/** Applies what an event says outright to a view. The next view brings the rest. @param {View} view @param {Happening} event @returns {View} */
function after(view, event) {
  if (event.kind === "fight") {
    const combatants = [...view.combatants.filter(isHero), ...event.monsters];
    return { ...view, phase: "battle", combatants };
  }
  if (event.kind !== "hurt" && event.kind !== "healed") return view;
  const { target, hp } = event;
  const combatants = view.combatants.map((each) => (each.id === target ? { ...each, hp } : each));
  return { ...view, combatants };
}

/** @param {Playback<View, Happening, Frames>} playback */
export function momentReader(playback) {
  /** The count of actions before each turn, which number the places in the strip. */
  const actionsBefore = [0];
  const actors = (/** @type {Happening[]} */ events) =>
    events.flatMap((event) => (event.kind === "acted" ? [Number(event.actor)] : []));

  return () => {
    const { index, playing, elapsed, turns } = playback;
    for (let turn = actionsBefore.length - 1; turn < index; turn++)
      actionsBefore.push(actionsBefore[turn] + actors(turns[turn].events).length);
    const timed = playing ? schedule(playing).timed : [];
    const past = timed.filter(({ at }) => at < elapsed);
    const events = past.map(({ event }) => event);
    let view = events.reduce(after, playback.viewBefore(index));
    if (playing && elapsed > 0) {
      const upcoming = [
        ...actors(playing.events.slice(past.length)),
        ...playback.viewBefore(index + 1).upcoming,
      ];
      const tick = Math.floor(elapsed * TICKS);
      const meters = playing.frames?.meters;
      const fills = new Map(meters?.map(({ id, fill }) => [id, fill[tick] ?? fill.at(-1)]));
      const combatants = view.combatants.map((each) => ({
        ...each,
        initiative: fills.get(each.id) ?? each.initiative,
      }));
      view = { ...view, upcoming, combatants };
    }
    const last = past.findLastIndex(
      ({ at, event }) => event.kind === "acted" && elapsed - at < 2 * BEAT,
    );
    const first = Math.max(0, index - TURNS_LOGGED);
    return {
      view,
      actions: actionsBefore[index] + actors(events).length,
      /** The action that has just played, and what followed from it. */
      spotlight: last < 0 ? [] : events.slice(last),
      logs: [
        ...turns.slice(first, index).map((turn) => turn.log ?? []),
        playing?.log?.filter(({ event }) => event < past.length) ?? [],
      ],
    };
  };
}
