// Which hero the player is choosing for, and where they are in the menus that the server sends.

import { update } from "../../app.js";
import { el, h } from "../../dom.js";
import { ask } from "../../input.js";
import { button, hint } from "../../widgets.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import { Choice } from "../../protocol.js" */
/** @import { Orders, View } from "./types.js" */

/** The party's menu, between fights, is about no hero. */
const NO_HERO = -1;

export class Chooser {
  /** Allies' votes, by seat. @type {Map<number, string>} */
  votes = new Map();
  /** The last prompt's menus: one for each ready hero, or the party's. @type {Choice[]} */
  #menus = [];
  /**
   * The open menus, the innermost last. They are kept by label, as on a clock each prompt brings new ones.
   * @type {{ label: string, cursor: number }[]}
   */
  #path = [];
  /** The player's orders that have not been played yet. @type {{ id?: number, orders: Orders }[]} */
  #given = [];
  #turn = 0;
  #heroId = NO_HERO;
  #isOpen = false;
  /** The player is using the keyboard, so the focus follows the cursor for a screen reader. */
  #leadsFocus = false;
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
  }

  /** @returns {View} */
  get #view() {
    return this.#context.playback.latest;
  }

  get isOnClock() {
    return (
      this.#context.scene.clock === "active" &&
      this.#view.phase === "battle" &&
      this.#context.match.status === "running"
    );
  }

  get #standing() {
    const { seat } = this.#context;
    return this.#view.combatants.filter(
      (each) => seat !== null && each.seat === seat && each.hp > 0,
    );
  }

  get isPlaying() {
    return this.#standing.length > 0;
  }

  /** The player's heroes who await an action. */
  get ready() {
    const ordered = this.#given
      .flatMap(({ orders }) => orders.actions ?? [])
      .map(({ actor }) => actor);
    return this.#standing.filter(
      ({ id }) => this.#view.ready.includes(id) && !ordered.includes(id),
    );
  }

  get vote() {
    return this.#given.findLast(({ orders }) => orders.vote)?.orders.vote;
  }

  get hero() {
    return this.ready.find(({ id }) => id === this.#heroId);
  }

  /** Without a clock, the menu waits for the last turn's animation to end. */
  get canChoose() {
    return (
      this.#path.length > 0 &&
      this.isPlaying &&
      (this.isOnClock || (this.#isOpen && this.#context.playback.isAtTheEnd))
    );
  }

  /** The innermost open menu. */
  get #menu() {
    let menu = this.#menus.find(({ subject }) => (subject ?? NO_HERO) === this.#heroId);
    for (const { label } of this.#path.slice(1))
      menu = menu?.choices?.find((each) => each.label === label && !each.barred);
    return menu;
  }

  get choices() {
    return (this.canChoose && this.#menu?.choices) || [];
  }

  /** The choice under the cursor. @returns {Choice | undefined} */
  get choice() {
    return this.choices[this.#path.at(-1)?.cursor ?? 0];
  }

  /** @param {Message} message */
  onMessage(message) {
    const { connection } = this.#context;
    if (message.type === "resolved") this.votes.clear();
    if (message.type === "draft" && message.orders?.vote)
      this.votes.set(message.seat, message.orders.vote);
    if (message.type === "resolved" && !this.isOnClock)
      [this.#isOpen, this.#path, this.#heroId] = [false, [], NO_HERO];
    if (message.type === "error")
      this.#given = this.#given.filter(
        ({ id }) => !id || id !== message.id || connection.isPending(id),
      );
    if (message.type === "prompt") {
      [this.#isOpen, this.#turn, this.#menus] = [true, message.turn, message.choices ?? []];
      this.#given = this.#given.filter(({ id }) => connection.isPending(id));
      if (message.orders) this.#given.unshift({ orders: message.orders });
    }
    if (message.type === "prompt" || message.type === "error") this.#updatePath();
  }

  /** Keeps the open menus that still exist. If their hero is no longer ready, opens the next hero's. */
  #updatePath() {
    const isFighting = this.#view.phase === "battle";
    if (this.#path.length === 0 || (isFighting ? !this.hero : this.#heroId !== NO_HERO))
      this.selectHero(isFighting ? (this.ready[0]?.id ?? NO_HERO) : NO_HERO);
    while (this.#path.length > 0 && !this.#menu) this.#path.pop();
  }

  /** @param {number} id  */
  selectHero(id) {
    [this.#heroId, this.#path] = [id, []];
    if (this.#menu) this.#path.push({ label: this.#menu.label, cursor: 0 });
  }

  /** @param {Choice | undefined} choice */
  async pick(choice) {
    if (!choice || choice.barred) return;
    const { label, question, orders, choices } = choice;
    const turn = this.#turn;
    if (choices) {
      const firstAllowed = choices.findIndex((each) => !each.barred);
      this.#path.push({ label, cursor: Math.max(0, firstAllowed) });
    } else if (!question || (await ask(question, label))) {
      // On a clock the game merges each hero's action into the open turn.
      const id = this.#context.connection.submit(
        { type: "orders", turn, orders },
        { adds: this.isOnClock },
      );
      this.#given.push({ id, orders });
      this.#updatePath();
      update();
    }
  }

  keepFocus() {
    const isFree = document.activeElement?.matches("body, main, .choices button");
    /** @type {NodeListOf<HTMLElement>} */
    const rows = document.querySelectorAll(".choices button");
    const row = rows[this.#path.at(-1)?.cursor ?? -1];
    if (this.#leadsFocus && isFree && row !== document.activeElement) row?.focus();
  }

  #back() {
    if (this.#path.length > 1) this.#path.pop();
  }

  /** Returns whether it handled the key. @param {string} key */
  key(key) {
    const [open, { length }] = [this.#path.at(-1), this.choices];
    if (!open || length === 0) return false;
    if (key === "ArrowUp" || key === "ArrowDown")
      open.cursor = (open.cursor + (key === "ArrowUp" ? length - 1 : 1)) % length;
    else if (key === "Enter" || key === " ") void this.pick(this.choice);
    else if (["Escape", "Backspace", "ArrowLeft"].includes(key)) this.#back();
    else if (key === "n" && this.hero)
      this.selectHero((this.ready.find(({ id }) => id > this.#heroId) ?? this.ready[0]).id);
    else return false;
    this.#leadsFocus = true;
    return true;
  }

  render() {
    const [open, menu] = [this.#path.at(-1), this.#menu];
    if (!open || !menu || !this.canChoose) return null;
    /** @param {Choice} choice @param {number} index */
    const row = (choice, index) => {
      const point = () => {
        open.cursor = index;
        update();
      };
      // A finger cannot hover, so on a touch screen each row says what it does.
      const about = choice.barred ?? choice.about;
      const words = [choice.label, el("small", choice.note), about && el("small.row-about", about)];
      /** @param {MouseEvent} [event] */
      const press = (event) => {
        this.#leadsFocus = event?.detail === 0;
        point();
        void this.pick(choice);
      };
      return button(words, press, {
        class: "game-keys",
        key: `${this.#heroId} ${this.#path.length}`,
        "aria-disabled": Boolean(choice.barred),
        "aria-current": index === open.cursor,
        onpointermove: point,
        onkeydown: (/** @type {KeyboardEvent} */ { key }) => {
          if (key === "Tab") this.#leadsFocus = false;
        },
        onfocus: () => this.#leadsFocus || point(),
      });
    };
    return [
      el(
        "div.row",
        el("h2", menu.question ?? menu.label),
        this.#path.length > 1 &&
          button(["Back", hint("Esc")], () => this.#back(), { class: "end back" }),
      ),
      h("div.choices", { role: "group", "aria-label": "Menu" }, this.choices.map(row)),
    ];
  }
}
