// A vehicle in a fight: its armour by side, its guns and its crew by seat.

import { el, h } from "../../dom.js";
import { bar, button, hint } from "../../widgets.js";
import { signed, spelled, title } from "../../words.js";
import { DOWN_AT, isDriving, numberOf } from "./common.js";
/** @import { Cockpit } from "./cockpit.js" */
/** @import { Face, Gun, Prospect, Vehicle } from "./types.js" */

/** @type {Face[]} */
const SIDES = ["front", "left", "right", "rear", "top", "bottom"];
/** @type {Record<string, string | undefined>} */
const HOLDS = {
  out_of_arc: "out of arc",
  no_sight: "out of sight",
  ridge: "behind a ridge",
  ceasefire: "not yet",
};

/** A rival's armour is known only by its wear. @param {Vehicle} vehicle */
function armour({ armour: points, hull, damage }) {
  /** @param {string} side @param {number | null | undefined} exact */
  const plate = (side, exact, wear = "sound") =>
    h("div", { class: [side, wear], "--area": side }, el("small", side), String(exact ?? wear));
  return el(
    "div.armour",
    SIDES.map((side) => plate(side, points?.[side], damage?.sides[side])),
    plate("hull", hull, damage?.body),
  );
}

/** @param {Vehicle} vehicle */
function troubles(vehicle) {
  const { burning, smoking, flats = [] } = vehicle.damage ?? {};
  const all = [
    !isDriving(vehicle) && vehicle.status,
    vehicle.is_fleeing && "running",
    typeof vehicle.righting_ms === "number" && "overturned",
    burning && "on fire",
    smoking && `engine ${vehicle.engine ?? "hit"}`,
    ...flats.map((wheel) => `${spelled(wheel)} flat`),
  ];
  return all.some(Boolean) && el("p.bad", all.filter(Boolean).join(", "));
}

/** @param {Gun} gun @param {Prospect | undefined} prospect */
export function outlook(gun, prospect) {
  if (gun.broken || gun.ammo === 0) return gun.broken ? "broken" : "empty";
  if (prospect?.held) return HOLDS[prospect.held] ?? spelled(prospect.held);
  if (prospect) return prospect.side ? `${prospect.chance}%` : "drops";
  return gun.reload > 0 ? "reloading" : "";
}

/** Each gun with its target as ordered, and what it would do. @param {Cockpit} cockpit @param {Vehicle} vehicle */
export function aims(cockpit, vehicle) {
  const [{ guns }, gunners] = [cockpit.ordersFor(vehicle), cockpit.gunnersOf(vehicle)];
  return (vehicle.guns ?? []).map((gun, index) => {
    const target = guns?.[index].target ?? null;
    const prospect = cockpit.ghosts.preview?.shots?.find(
      (each) => each.vehicle === vehicle.id && each.gun === gun.id && each.target === target,
    );
    return { gun, target, prospect, gunner: vehicle.crew?.[gunners[index] ?? -1]?.name };
  });
}

/** @param {Cockpit} cockpit @param {Vehicle} vehicle */
export function guns(cockpit, vehicle) {
  const isDriven = cockpit.car?.id === vehicle.id;
  const rows = aims(cockpit, vehicle).map(({ gun, target, prospect, gunner }) => {
    const isChosen = isDriven && cockpit.gun === gun.id;
    const words = [
      el("span", title(gun.weapon), el("small", ` ×${gun.ammo}`)),
      el("b", target !== null && `${numberOf(target)} `, outlook(gun, prospect)),
    ];
    const reasons = prospect?.reasons
      .map(({ cause, points }) => `${signed(points)}\u00a0${spelled(cause)}`)
      .join(", ");
    const about =
      prospect?.side && !prospect.held
        ? `At its ${prospect.side}: ${reasons}.`
        : `It reaches ${gun.range / 1000} m. Choose a rival to aim this gun alone.`;
    return [
      button(words, () => (cockpit.gun = isChosen ? null : gun.id), {
        class: "gun",
        disabled: !isDriven,
        "aria-pressed": isChosen,
      }),
      isChosen && [
        el("p.quiet", about),
        button([`Fired by ${gunner ?? "anyone"}`, hint("U")], () => cockpit.changeGunner(), {
          class: "repeats",
        }),
      ],
    ];
  });
  const orders = [
    button(["Aim", hint("E")], () => cockpit.aimAtNext(), { class: "repeats" }),
    button(["Hold fire", hint("Z")], () => cockpit.aim(null)),
  ];
  return [rows, isDriven && rows.length > 0 && el("div.pair", orders)];
}

/** @param {Vehicle} vehicle */
function crew(vehicle) {
  const aboard = vehicle.crew ?? [];
  const driver = aboard.findIndex((each) => each.health > DOWN_AT);
  const seat = aboard.map(({ name, health, stress }, index) => {
    const role =
      health === 0 ? "dead" : health <= DOWN_AT ? "down" : index === driver ? "driver" : "gunner";
    return el(
      "li",
      el("bdi", name),
      el("small", `${role} · ♥\u00a0${health} · stress\u00a0${stress}`),
      bar(health / 100, health < 60 ? "bad" : undefined),
    );
  });
  return h("ul.crew", { "aria-label": "Crew" }, seat);
}

/** @param {Cockpit} cockpit @param {Vehicle} vehicle @param {Vehicle[]} vehicles @param {boolean} isWide On a small screen it starts closed, and the guns are with the controls. */
export function vitals(cockpit, vehicle, vehicles, isWide) {
  const aimed = aims(cockpit, vehicle).find(
    ({ gun, target }) => target !== null && (cockpit.gun ?? gun.id) === gun.id,
  );
  const target = vehicles[aimed?.target ?? -1];
  return h(
    "details.glass.vitals",
    { open: isWide },
    el(
      "summary",
      `${numberOf(vehicle.id)} ${title(vehicle.chassis)}`,
      vehicle.hull !== undefined && el("small", ` hull ${vehicle.hull}`),
    ),
    el(
      "div.stack",
      armour(vehicle),
      troubles(vehicle),
      (isWide || cockpit.car?.id !== vehicle.id) && guns(cockpit, vehicle),
      crew(vehicle),
      target && [
        el("h2", `Target: ${numberOf(target.id)} ${title(target.chassis)}`),
        armour(target),
        troubles(target),
      ],
    ),
  );
}
