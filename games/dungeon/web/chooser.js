// Which hero the player is choosing for, and where they are in the menu.

import { update } from "../../app.js";
import { h } from "../../dom.js";
import { button, hint } from "../../widgets.js";
import { title } from "../../words.js";
import { entries, skillName } from "./menu.js";
import { Outbox } from "./outbox.js";
/** @import { MatchContext } from "../../games.js" */
/** @import { Message } from "../../turnpike.js" */
/** @import { Entry, Page } from "./menu.js" */
/** @import { View } from "./common.js" */

export class Chooser {
  /** Allies' votes, by seat. @type {Map<number, string>} */
  votes = new Map();
  /** The open pages, the innermost last. @type {{ page: Page, cursor: number }[]} */
  #pages = [];
  #heroId = -1;
  #isOpen = false;
  #context;

  /** @param {MatchContext} context */
  constructor(context) {
    this.#context = context;
    this.outbox = new Outbox(context);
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
    return this.#standing.filter(
      ({ id }) => this.#view.ready.includes(id) && !this.outbox.hasActionFor(id),
    );
  }

  get hero() {
    return this.ready.find(({ id }) => id === this.#heroId);
  }

  /** On a clock the fight never stops to be watched. */
  get canChoose() {
    return (
      this.#pages.length > 0 &&
      this.isPlaying &&
      (this.isOnClock || (this.#isOpen && this.#context.playback.isAtTheEnd))
    );
  }

  get entries() {
    const open = this.#pages.at(-1);
    return open && this.canChoose
      ? entries(open.page, this.#context.scene, this.#view, this.hero)
      : [];
  }

  /** @returns {Entry | undefined} */
  get entry() {
    return this.entries[this.#pages.at(-1)?.cursor ?? 0];
  }

  /** @param {Message} message */
  onMessage(message) {
    this.outbox.onMessage(message, this.isOnClock);
    if (message.type === "resolved") this.votes.clear();
    if (message.type === "draft" && message.orders?.vote)
      this.votes.set(message.seat, message.orders.vote);
    if (message.type === "resolved" && !this.isOnClock)
      [this.#isOpen, this.#pages, this.#heroId] = [false, [], -1];
    if (message.type === "prompt") this.#isOpen = true;
    if (message.type === "prompt" || message.type === "error") this.#settle();
  }

  /** Keeps an open menu if its hero is still ready. */
  #settle() {
    if (this.#view.phase === "battle")
      return void (this.hero ?? this.turnTo(this.ready[0]?.id ?? -1));
    if (this.#pages[0]?.page !== "way")
      [this.#pages, this.#heroId] = [[{ page: "way", cursor: 0 }], -1];
  }

  /** @param {number} id */
  turnTo(id) {
    this.#heroId = id;
    this.#pages = this.hero ? [{ page: "verbs", cursor: 0 }] : [];
  }

  /** @param {Entry | undefined} entry */
  pick(entry) {
    if (!entry || entry.barred || (entry.question && !confirm(entry.question))) return;
    if (entry.opens) {
      const cursor = entries(entry.opens, this.#context.scene, this.#view, this.hero).findIndex(
        (each) => !each.barred,
      );
      this.#pages.push({ page: entry.opens, cursor: Math.max(0, cursor) });
    } else if (entry.sends) {
      this.outbox.send(entry.sends);
      this.#settle();
    }
  }

  #back() {
    if (this.#pages.length > 1) this.#pages.pop();
  }

  /** Returns whether it took the key. @param {string} key */
  key(key) {
    const [open, { length }] = [this.#pages.at(-1), this.entries];
    if (!open || length === 0) return false;
    if (key === "ArrowUp" || key === "ArrowDown")
      open.cursor = (open.cursor + (key === "ArrowUp" ? length - 1 : 1)) % length;
    else if (key === "Enter") this.pick(this.entry);
    else if (["Escape", "Backspace", "ArrowLeft"].includes(key)) this.#back();
    else if (key === "n" && this.hero)
      this.turnTo((this.ready.find(({ id }) => id > this.#heroId) ?? this.ready[0]).id);
    else return false;
    // Or Enter would press the row that has the focus, and not the one under the cursor.
    /** @type {HTMLElement | null} */ (document.querySelector(".choices :focus"))?.blur();
    return true;
  }

  render() {
    const [open, { hero }] = [this.#pages.at(-1), this];
    if (!open || !this.canChoose) return null;
    const { page } = open;
    const headings = {
      way: "Where to?",
      verbs: hero?.name,
      abilities: `Abilities · ${hero?.mana} mp`,
      items: "Items",
    };
    /** @param {Entry} entry @param {number} index */
    const row = (entry, index) => {
      const point = () => {
        open.cursor = index;
        update();
      };
      const words = [entry.label, h("small", {}, entry.note)];
      return button(words, () => (point(), this.pick(entry)), {
        key: `${this.#heroId} ${this.#pages.length}`,
        "aria-disabled": Boolean(entry.barred),
        "aria-current": index === open.cursor,
        onpointermove: point,
        onfocus: point,
      });
    };
    return [
      h(
        "div.row",
        {},
        h("h2", {}, typeof page === "string" ? headings[page] : `${title(skillName(page))}: whom?`),
        this.#pages.length > 1 &&
          button(["Back", hint("Esc")], () => this.#back(), { class: "end back" }),
      ),
      h("div.choices", { role: "group", "aria-label": "Menu" }, this.entries.map(row)),
    ];
  }
}
