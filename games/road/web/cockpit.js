// The player's controls and targets. They stay where they were left, from turn to turn.

import { Plan } from "../../match/plan.js";
import { clamp } from "../../widgets.js";
import { Ghosts } from "./ghosts.js";
import { isDriving } from "./common.js";
/** @import { KeyPress } from "../../app.js" */
/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import { Controls, VehicleOrders, Vehicle, View } from "./types.js" */

/** Rounds a control, so that equal steps back and forth return to exactly the same value. @param {number} value */
const rounded = (value) => Math.round(clamp(value, -1, 1) * 100) / 100 + 0;

export class Cockpit {
  /** @type {{ car?: number, id: number | null }} */
  #gun = { id: null };
  #chosen = -1;
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
    /** @type {Plan<{ vehicles: VehicleOrders[], push_on?: boolean }>} */
    this.plan = new Plan(
      context,
      () => ({ vehicles: /** @type {VehicleOrders[]} */ ([]) }),
      () =>
        this.#vehicles.some(
          ({ seat, team, name }) => !name && seat !== context.seat && team === this.car?.team,
        ),
    );
    this.ghosts = new Ghosts(context);
  }

  /** @returns {Vehicle[]} */
  get #vehicles() {
    return /** @type {View} */ (this.#context.playback.latest).vehicles;
  }

  /** The player's cars that still take orders. */
  get cars() {
    return this.#vehicles.filter((each) => each.seat === this.#context.seat && isDriving(each));
  }

  /** @returns {Vehicle | undefined} */
  get car() {
    return this.cars.find((each) => each.id === this.#chosen) ?? this.cars[0];
  }

  /** The gun that aiming applies to, or else all of the car's. It goes when its car does. */
  get gun() {
    return this.#gun.car === this.car?.id ? this.#gun.id : null;
  }

  set gun(id) {
    this.#gun = { car: this.car?.id, id };
  }

  get vehicleOrders() {
    return this.cars.map((car) => this.ordersFor(car));
  }

  /** A car's orders: this turn's or a team-mate's draft, or else the last turn's. @param {Vehicle} car @returns {VehicleOrders} */
  ordersFor({ id, controls, guns }) {
    const { plan } = this;
    const fresh = [plan.orders, ...plan.allies.values()]
      .flatMap((orders) => orders.vehicles)
      .find((each) => each.id === id);
    const { steer = 0, throttle = 0, handbrake = false } = fresh ?? controls ?? {};
    const targets = (guns ?? []).map((gun) => ({
      id: gun.id,
      target: (fresh?.guns?.find((each) => each.id === gun.id) ?? gun).target,
    }));
    const changed = fresh?.gunners && { gunners: fresh.gunners };
    return { id, steer, throttle, handbrake, guns: targets, ...changed };
  }

  /** Who is to fire each of a vehicle's guns. @param {Vehicle} car */
  gunnersOf(car) {
    return this.ordersFor(car).gunners ?? (car.guns ?? []).map((gun) => gun.gunner ?? null);
  }

  /** Nearest first. @param {Vehicle} car */
  foesOf(car) {
    const distance = (/** @type {Vehicle} */ other) => Math.hypot(other.x - car.x, other.y - car.y);
    return this.#vehicles
      .filter((each) => each.team !== car.team && isDriving(each))
      .sort((one, other) => distance(one) - distance(other));
  }

  /** @param {Message} message */
  onMessage(message) {
    this.plan.onMessage(message);
    this.ghosts.onMessage(message);
  }

  /** @param {Vehicle} car */
  choose(car) {
    [this.#chosen, this.gun] = [car.id, null];
  }

  chooseNext() {
    const { car, cars } = this;
    if (car) this.choose(cars[(cars.indexOf(car) + 1) % cars.length]);
  }

  /** @param {(orders: VehicleOrders, car: Vehicle) => Partial<VehicleOrders> | false} change */
  #change(change) {
    const before = this.vehicleOrders;
    const vehicles = this.cars.map((car, index) => ({
      ...before[index],
      ...change(before[index], car),
    }));
    if (JSON.stringify(vehicles) !== JSON.stringify(before)) this.plan.change({ vehicles });
    this.ghosts.follow(this.vehicleOrders);
  }

  /** @param {Partial<Controls>} controls */
  set(controls) {
    this.#change((orders, car) => {
      const { steer, throttle, handbrake } = { ...orders, ...controls };
      return car === this.car && { steer: rounded(steer), throttle: rounded(throttle), handbrake };
    });
  }

  /** @param {number | null} target */
  aim(target) {
    this.#change(
      ({ guns = [] }, car) =>
        car === this.car && {
          guns: guns.map((gun) => ((this.gun ?? gun.id) === gun.id ? { ...gun, target } : gun)),
        },
    );
  }

  /** Gives the chosen gun to the next of the crew, and after the last to anyone. */
  changeGunner() {
    this.#change((_, car) => {
      const next = (/** @type {number | null} */ now) =>
        (now ?? -1) + 1 < (car.crew?.length ?? 0) ? (now ?? -1) + 1 : null;
      return (
        car === this.car && {
          gunners: this.gunnersOf(car).map((now, nth) =>
            car.guns?.[nth].id === this.gun ? next(now) : now,
          ),
        }
      );
    });
  }

  aimAtNext() {
    if (!this.car) return;
    const foes = this.foesOf(this.car).map((foe) => foe.id);
    const present = this.ordersFor(this.car).guns?.find(
      (gun) => (this.gun ?? gun.id) === gun.id && gun.target !== null,
    )?.target;
    this.aim(foes[(foes.indexOf(present ?? -1) + 1) % foes.length] ?? null);
  }

  aimAllAtNearest() {
    this.#change(({ guns = [] }, car) => ({
      guns: guns.map(({ id }) => ({ id, target: this.foesOf(car)[0]?.id ?? null })),
    }));
  }

  /** While a turn plays this skips it instead, as nobody should give orders for what they have not seen. */
  go() {
    const { playback } = this.#context;
    if (!playback.isAtTheEnd) return playback.seek(Infinity);
    if (!this.plan.ready) this.plan.commit();
  }

  /** Returns whether it handled the key. @param {KeyPress} press */
  key({ key, shiftKey }) {
    const { car } = this;
    if (!car) return false;
    const { steer, throttle, handbrake } = this.ordersFor(car);
    const step = shiftKey ? 0.02 : 0.1;
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      ArrowLeft: () => this.set({ steer: steer - step }),
      ArrowRight: () => this.set({ steer: steer + step }),
      ArrowUp: () => this.set({ throttle: throttle + 0.25 }),
      ArrowDown: () => this.set({ throttle: throttle - 0.25 }),
      ",": () => this.set({ steer: -1 }),
      "<": () => this.set({ steer: -1 }),
      ".": () => this.set({ steer: 1 }),
      ">": () => this.set({ steer: 1 }),
      "/": () => this.set({ steer: -steer }),
      c: () => this.set({ steer: 0 }),
      g: () => this.set({ throttle: 1 }),
      b: () => this.set({ throttle: -1 }),
      " ": () => this.set({ handbrake: !handbrake }),
      Enter: () => this.go(),
      e: () => this.aimAtNext(),
      u: () => this.changeGunner(),
      z: () => this.aim(null),
      v: () => this.aimAllAtNearest(),
      n: () => this.chooseNext(),
    };
    car.guns?.forEach(
      ({ id }, index) => (actions[index + 1] = () => (this.gun = this.gun === id ? null : id)),
    );
    actions[key]?.();
    return key in actions;
  }
}
