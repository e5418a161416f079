// Events in words.

import { ordinal, spelled, stopwatch } from "../../words.js";
import { DOWN_AT, degrees, numberOf } from "./common.js";
/** @import { Event, Vehicle } from "./common.js" */

/** A lighter blow to another car is not news, in mm/s. */
const NOTABLE_IMPACT = 6000;
/** @type {Record<string, string | undefined>} */
const DEEDS = {
  mine: "hits a mine",
  fuel: "explodes",
  rocket: "takes a rocket",
  wrecked: "is wrecked",
  surrendered: "surrenders",
  crewless: "has nobody left to drive",
};

/** What everyone would want to know. @param {Event} event */
export function notable(event) {
  const car = numberOf(event.vehicle);
  switch (event.kind) {
    case "finished":
      return `${car} finishes ${ordinal(event.place)}`;
    case "retired":
      return `${car} resigns`;
    case "crash":
      return event.impact > NOTABLE_IMPACT ? crash(event) : undefined;
    case "explosion":
      return event.vehicle === undefined ? undefined : `${car} ${DEEDS[event.of]}`;
    case "out":
      return `${car} ${DEEDS[event.status]}`;
  }
}

/** @param {Event} event */
function crash({ vehicle, into }) {
  if (into.kind !== "vehicle")
    return `${numberOf(vehicle)} hits ${into.kind === "wall" ? "the wall" : "an obstacle"}`;
  return `${numberOf(Math.min(vehicle, into.id))} and ${numberOf(Math.max(vehicle, into.id))} collide`;
}

/** @param {Event} event @param {Vehicle} vehicle */
function critical({ part, wheel, gun, crew, health }, vehicle) {
  if (part === "crew")
    return `${vehicle.crew?.[crew].name ?? "someone"} is ${health === 0 ? "killed" : health <= DOWN_AT ? "down" : "wounded"}`;
  if (part === "gun")
    return `the ${spelled(vehicle.weapons?.find((each) => each.id === gun)?.weapon ?? "gun")} is smashed`;
  return part === "tyre"
    ? `the ${spelled(wheel)} tyre blows`
    : part === "fuel"
      ? "on fire!"
      : `the ${part} is hit`;
}

/** @param {Event} event @param {Vehicle[]} vehicles @param {number[]} followed @returns {{ text: string, tone?: string } | undefined} */
export function narrateEvent(event, vehicles, followed) {
  const [car, isFollowed, text] = [
    numberOf(event.vehicle),
    followed.includes(event.vehicle),
    notable(event),
  ];
  if (text) return { text };
  if (event.kind === "critical")
    return {
      text: `${car}: ${critical(event, vehicles[event.vehicle])}`,
      tone: isFollowed ? "bad" : "good",
    };
  if (event.kind === "shot" && (isFollowed || followed.includes(event.target))) {
    const deed = !event.hit ? "misses" : event.weapon === "rocket" ? "flies at" : "hits";
    return {
      text: `${car}'s ${spelled(event.weapon)} ${deed} ${numberOf(event.target)}`,
      tone: event.hit && isFollowed ? "good" : undefined,
    };
  }
  if (!isFollowed) return;
  switch (event.kind) {
    case "lap":
      return { text: `Lap ${event.lap}: ${stopwatch(event.lap_ms)}` };
    case "stalled":
      return { text: `${car} stalls`, tone: "bad" };
    case "slide":
      return {
        text: `Good slide! ${(event.slide_ms / 1000).toFixed(1)} s, out to ${degrees(event.angle / 1000)}°`,
        tone: "good",
      };
    case "crash":
      return { text: crash(event) };
    case "dropped":
      return { text: `${car} drops its ${event.hazard.kind}` };
    case "damaged":
      return {
        text: `${car} ${event.side}: ${["armour", "hull"].flatMap((what) => (event[what] ? [`−${event[what]} ${what}`] : [])).join(", ")}`,
        tone: "bad",
      };
    case "burned":
      return { text: `${car} burns: −${event.hull} hull`, tone: "bad" };
    case "new_driver":
      return {
        text: `${car}: ${vehicles[event.vehicle].crew?.[event.crew].name ?? "someone"} takes the wheel`,
        tone: "bad",
      };
    case "fire_out":
      return { text: `${car}'s fire is out` };
  }
}
