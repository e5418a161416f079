// Which cars and crew a player brings.

import { el } from "../../dom.js";
import { select } from "../../widgets.js";
import { DOWN_AT } from "./common.js";
/** @import { Match } from "../../turnpike.js" */
/** @import { Gang, VehicleEntry } from "./types.js" */

/** For a visitor, who has no gang yet. */
const STOCK = ["sedan", "buggy", "muscle", "pickup", "van", "banger"];

/** @param {Match} match @param {{ vehicles: VehicleEntry[] } | undefined} entry @param {(entry: unknown) => void} change @param {Gang | undefined} gang */
export function partyPicker({ id: matchId, options, seed_chosen }, entry, change, gang) {
  if (options.chassis || seed_chosen) return null;
  /** @type {VehicleEntry[]} */
  const vehicles = Array.from(
    { length: options.vehicles ?? 1 },
    (_, index) => entry?.vehicles?.[index] ?? {},
  );
  /** @param {{ in_match: string | null }} each */
  const isFree = ({ in_match }) => (in_match ?? matchId) === matchId;
  /** Why one of the gang's cars is not offered. @param {Gang["cars"][number]} car */
  function obstacle({ hull, engine, is_standard }) {
    if (hull === 0 || engine === 0) return "cannot go until it is repaired";
    if (options.mode === "scout")
      return (
        !options.ambush &&
        (options.town ?? gang?.wasteland.towns[0].name) !== gang?.town &&
        "is in another town"
      );
    return (
      !is_standard &&
      !options.builds &&
      options.mode !== "practice" &&
      "is not standard, and so cannot enter this match"
    );
  }
  const cars = gang?.cars.filter((car) => isFree(car) && !obstacle(car)) ?? [];
  const members = gang?.members.filter((each) => isFree(each) && each.health > DOWN_AT) ?? [];

  const barred = gang?.cars.filter((car) => isFree(car) && obstacle(car)) ?? [];
  const notes = barred.map((car) => el("p.bad", `Your ${car.chassis} ${car.id} ${obstacle(car)}.`));

  const fields = vehicles.map((vehicle, index) => {
    const put = (/** @type {VehicleEntry} */ next) =>
      change({ vehicles: vehicles.with(index, next) });
    const others = vehicles.filter((other) => other !== vehicle);
    const spare = cars.filter((car) => others.every((other) => other.car !== car.id));
    /** @type {[string | number, string][]} */
    const rides = STOCK.map((name) => [name, `A stock ${name}`]);
    for (const { id, chassis } of spare) rides.push([id, `Your ${chassis} ${id}`]);
    const ride =
      cars.find((car) => car.id === vehicle.car) ??
      gang?.stock.find(({ name }) => name === (vehicle.stock ?? STOCK[0]));
    const seats = (options.mode ?? "race") === "race" ? 1 : (ride?.seats ?? 1);
    const crew = vehicle.crew ?? [];

    /** @param {number} place */
    function seat(place) {
      const taken = [
        ...others.flatMap((other) => other.crew ?? []),
        ...crew.filter((id) => id !== crew[place]),
      ];
      /** @type {[string | undefined, string][]} */
      const people = [[undefined, place === 0 ? "The best, or a rookie" : "A hired hand"]];
      for (const { id, name, driving, gunnery } of members) {
        const skill = place === 0 ? `driving ${driving}` : `gunnery ${gunnery}`;
        if (id && !taken.includes(id)) people.push([id, `${name}: ${skill}`]);
      }
      return select(place === 0 ? "Driver" : `Gunner ${place}`, people, crew[place], (id) => {
        const chosen = id ? crew.toSpliced(place, 1, id) : crew.slice(0, place);
        put({ ...vehicle, crew: chosen.length > 0 ? chosen : undefined });
      });
    }

    return el(
      "div.fields",
      select(
        vehicles.length > 1 ? `Car ${index + 1}` : "Car",
        rides,
        vehicle.car ?? vehicle.stock,
        (ride) => put(typeof ride === "number" ? { car: ride } : { stock: ride }),
      ),
      members.length > 0 &&
        Array.from({ length: Math.min(seats, crew.length + 1) }, (_, place) => seat(place)),
    );
  });
  return [fields, notes];
}
