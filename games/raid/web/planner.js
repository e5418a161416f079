// The player's moves for the open round, and what the server makes of them.

import { Plan } from "../../match/plan.js";
import { nameOf } from "../../match/parts.js";
import { title } from "../../words.js";
import { has, isSame } from "./common.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import { Hero, Hint, Orders, Preview, View } from "./types.js" */
/** @import { Tile } from "./common.js" */

const LOOKING = "Looking for a win…";

export class Planner {
  /** The selected hero's class. */
  selected = "";
  /** The last hint, or why a move was refused. */
  advice = "";
  /** @type {Preview | undefined} */
  #preview;
  /** The last hint's moves by round, for the next hint to keep to. @type {{ round: number, rounds: Hint["moves"][] }} */
  #hinted = { round: 0, rounds: [] };
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
    this.plan = new Plan(context, () => /** @type {Orders} */ ({}));
  }

  get #living() {
    return /** @type {View} */ (this.#context.playback.latest).heroes.filter((hero) => hero.hp > 0);
  }

  get own() {
    return this.#living.filter((hero) => hero.seat === this.#context.seat);
  }

  /** Other players' heroes. */
  get #allies() {
    const { seat, scene } = this.#context;
    return this.#living.filter((hero) => hero.seat !== seat && !scene.bots.includes(hero.seat));
  }

  /** The open round is being shown. */
  get isPlanning() {
    return this.plan.isOpen && this.#context.playback.isAtTheEnd;
  }

  get preview() {
    return this.isPlanning ? this.#preview : undefined;
  }

  /** @param {string} name A class. */
  forecast(name) {
    return this.preview?.heroes.find((each) => each.class === name);
  }

  /** Where a hero means to stand, by the player's orders or an ally's. @param {Hero} hero */
  target(hero) {
    const drafts = this.isPlanning ? [this.plan.orders, ...this.plan.allies.values()] : [];
    return drafts.find((orders) => orders.moves?.[hero.class])?.moves?.[hero.class] ?? hero.at;
  }

  /** @param {Tile} tile */
  occupant(tile) {
    return this.#living.find((hero) => isSame(this.target(hero), tile));
  }

  /** @param {Message} message */
  onMessage(message) {
    const before = this.plan.orders;
    this.plan.onMessage(message);
    if (message.type === "resolved") [this.#preview, this.advice] = [undefined, ""];
    if (this.advice === LOOKING && ["prompt", "error"].includes(message.type)) this.advice = "";
    if (message.type === "preview" && message.turn === this.plan.turn)
      this.#preview = message.preview;
    if (message.type === "answer" && this.isPlanning) this.#takeHint(message.answer);
    if (message.type === "prompt" && !this.own.some((hero) => hero.class === this.selected))
      this.selected = this.own[0]?.class ?? this.selected;
    if (message.type === "draft") this.#giveWay();
    if (message.type === "draft") this.#followRestartVotes();
    if (message.type === "prompt" || message.type === "draft" || before !== this.plan.orders)
      this.#askForForecast();
  }

  #askForForecast() {
    const { isOpen, turn, orders } = this.plan;
    if (isOpen && this.own.length > 0)
      this.#context.connection.send({ type: "preview", turn, orders });
  }

  /** @param {Record<string, Tile>} moves */
  #move(moves) {
    this.plan.change({ moves: { ...this.plan.orders.moves, ...moves } });
    this.#askForForecast();
  }

  /** Returns whether the chosen hero could go there. @param {Tile} tile */
  place(tile) {
    const hero = this.own.find((each) => each.class === this.selected);
    const isFree = (this.occupant(tile) ?? hero) === hero;
    if (!hero || !(isSame(hero.at, tile) || (isFree && has(hero.reach, tile)))) return false;
    this.advice = "";
    this.#move({ [hero.class]: tile });
    this.#giveWay();
    return true;
  }

  /** Moves the selected hero to the next free tile in a direction. @param {Tile} direction */
  step([east, south]) {
    const hero = this.own.find((each) => each.class === this.selected);
    if (!hero) return;
    const [x, y] = this.target(hero);
    [1, 2, 3, 4, 5, 6].some((tiles) => {
      /** @type {Tile} */
      const tile = [x + east * tiles, y + south * tiles];
      return !this.occupant(tile) && this.place(tile);
    });
  }

  /** Takes back moves to a tile that someone now stays on, or the server would refuse every later order. */
  #giveWay() {
    const clashes = (/** @type {Hero} */ hero) =>
      this.#living.some((other) => other !== hero && isSame(this.target(other), this.target(hero)));
    const blocked = () =>
      this.own.find((hero) => !isSame(this.target(hero), hero.at) && clashes(hero));
    for (let hero = blocked(); hero; hero = blocked()) {
      this.advice = `The ${title(hero.class)}'s tile is taken after all. Place them again.`;
      this.#move({ [hero.class]: hero.at });
    }
  }

  askForHint() {
    this.advice = LOOKING;
    const passed = this.#context.playback.latest.round - this.#hinted.round;
    const question = { hint_along: passed < 0 ? [] : this.#hinted.rounds.slice(passed) };
    this.#context.connection.send({ type: "ask", turn: this.plan.turn, question });
  }

  /** @param {Hint & { moves: Record<string, Tile> }} hint */
  #takeHint({ moves, wins_in_round, later = [] }) {
    this.#hinted = { round: this.#context.playback.latest.round, rounds: [moves, ...later] };
    const own = Object.entries(moves).filter(([name]) =>
      this.own.some((hero) => hero.class === name),
    );
    const ally = own
      .map(([, tile]) => this.occupant(tile))
      .find((hero) => hero && hero.seat !== this.#context.seat);
    if (ally) return void (this.advice = `Hint: the ${title(ally.class)} should move first.`);
    // Allies may play otherwise, so only a lone player is promised a round.
    const isAlone = this.own.length === this.#living.length;
    const win = isAlone ? `lead to a win in round ${wins_in_round}` : "can lead to a win";
    this.advice = wins_in_round
      ? `Hint: these places ${win}.`
      : "Hint: no win was found from here. You can restart the level.";
    this.#move(Object.fromEntries(own));
  }

  /** The ally whose request to restart awaits the player's answer. */
  get restartAsker() {
    const { orders, allies } = this.plan;
    const asker = [...allies].find(([, draft]) => draft.restart)?.[0];
    return orders.restart === undefined ? asker : undefined;
  }

  /** Until the others agree, a restart is only a draft, so that it cannot waste a round. @param {boolean} restart */
  setRestart(restart) {
    this.advice = "";
    this.plan.change({ moves: this.plan.orders.moves, restart: restart || undefined });
    this.#followRestartVotes();
  }

  /** @param {boolean} declines */
  setDeclines(declines) {
    const orders = { ...this.plan.orders, restart: declines ? false : undefined };
    if (this.plan.ready) this.plan.commit(orders);
    else this.plan.change(orders);
  }

  #followRestartVotes() {
    const { orders, allies, ready } = this.plan;
    const decliner = [...allies].find(([, draft]) => draft.restart === false)?.[0];
    if (orders.restart === false && ![...allies.values()].some((draft) => draft.restart)) {
      this.setDeclines(false);
    } else if (orders.restart && decliner !== undefined) {
      this.plan.change({ moves: orders.moves });
      this.advice = `${nameOf(this.#context, decliner)} wants to go on, so there is no restart.`;
    } else if (
      orders.restart &&
      !ready &&
      this.#allies.every((it) => allies.get(it.seat)?.restart)
    ) {
      this.plan.commit();
    }
  }
}
