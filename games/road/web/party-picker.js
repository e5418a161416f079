// Which cars and crew a player brings.

import { el } from "../../dom.js";
import { select } from "../../widgets.js";
import { DOWN_AT } from "./common.js";
/** @import { Match } from "../../turnpike.js" */
/** @import { Gang, VehicleEntry } from "./types.js" */

const STOCK = ["sedan", "buggy", "muscle", "pickup", "van"];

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
  const cars = gang?.cars.filter((car) => isFree(car) && car.hull > 0 && car.engine > 0) ?? [];
  const members = gang?.members.filter((each) => isFree(each) && each.health > DOWN_AT) ?? [];

  const wrecks = gang?.cars.filter((car) => isFree(car) && !cars.includes(car)) ?? [];
  const notes = wrecks.map(({ id, chassis }) =>
    el("p.bad", `Your ${chassis} ${id} cannot go until it is repaired.`),
  );

  const fields = vehicles.map((vehicle, index) => {
    const put = (/** @type {VehicleEntry} */ next) =>
      change({ vehicles: vehicles.with(index, next) });
    const others = vehicles.filter((other) => other !== vehicle);
    const spare = cars.filter((car) => others.every((other) => other.car !== car.id));
    /** @type {[string | number, string][]} */
    const rides = STOCK.map((name) => [name, `A stock ${name}`]);
    for (const { id, chassis } of spare) rides.push([id, `Your ${chassis} ${id}`]);
    const chassis =
      cars.find((car) => car.id === vehicle.car)?.chassis ?? vehicle.stock ?? STOCK[0];
    const isRace = (options.mode ?? "race") === "race";
    const seats = isRace ? 1 : (gang?.chassis.find((each) => each.name === chassis)?.seats ?? 1);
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
