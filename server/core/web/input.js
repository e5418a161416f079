// Keys, clicks and questions. No held key or double click acts twice, and focus never takes over a game's keys.

import { el, patch } from "./dom.js";
import { button } from "./widgets.js";
/** @import { KeyPress } from "./app.js" */
/** @import { Child } from "./dom.js" */

let isUsingPointer = false;

/** A dialog that Escape has closed stays in the page until the next frame. */
const currentDialog = () =>
  /** @type {HTMLDialogElement | null} */ (document.querySelector("dialog[open]"));

/**
 * Shows a modal dialog, unless one is open. Closing it in any other way than by `answer` gives nothing.
 * @template T
 * @param {string} label @param {(answer: (value?: T) => void) => Child[]} describe
 * @returns {Promise<T | undefined>}
 */
export const showDialog = (label, describe) =>
  new Promise((resolve) => {
    if (currentDialog()) return resolve(undefined);
    const dialog = Object.assign(document.createElement("dialog"), { ariaLabel: label });
    // The `close` event comes a frame later, and the next key must not overtake the answer.
    const answer = (/** @type {T | undefined} */ value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    dialog.onclose = () => answer(undefined);
    patch(dialog, describe(answer));
    document.body.appendChild(dialog).showModal();
  });

/**
 * Asks before something that costs money or cannot be undone. A held Enter would accept the browser's own question.
 * @param {string} question @param {string} yes The label of the button that agrees.
 * @returns {Promise<boolean>}
 */
export async function ask(question, yes) {
  const isAgreed = await showDialog(question, (answer) => {
    const no = button("Cancel", () => answer(), { autofocus: true });
    const agree = button(yes, () => answer(true), { class: "primary" });
    return [el("p", question), el("div.row", no, agree)];
  });
  return Boolean(isAgreed);
}

/** A question must not outlive the screen that asked it. */
export const cancelQuestion = () => currentDialog()?.close();

/** Moves the focus to where keys are the screen's own. */
export function focusMain() {
  const main = document.querySelector("main");
  if (main) Object.assign(main, { tabIndex: -1 }).focus({ preventScroll: true });
}

/** @param {(press: KeyPress) => boolean | undefined} onKey @param {() => void} update */
export function listenForInput(onKey, update) {
  addEventListener("keydown", (event) => {
    const { target, key } = event;
    const isModified = event.ctrlKey || event.metaKey || event.altKey;
    if (isModified || event.defaultPrevented || !(target instanceof Element)) return;
    isUsingPointer = false;
    const isInAField = target.matches("input:not([type=range]), select");
    const isPress = key === "Enter" || (key === " " && !isInAField);
    if (isPress && event.repeat) return event.preventDefault();
    if (currentDialog()) return;
    const opened = document.querySelector(".drop[open]");
    if (key === "Escape" && opened) return opened.removeAttribute("open");
    // A focused control keeps the keys that it uses itself, unless it is one of the game's own.
    const isForTheControl = isPress
      ? target.matches("a, button:not(.game-keys), summary")
      : target.matches(".drop .panel [tabindex]");
    if (isInAField || isForTheControl) return;
    if (onKey({ key: key.length === 1 ? key.toLowerCase() : key, shiftKey: event.shiftKey })) {
      event.preventDefault();
      update();
    }
  });

  /** @param {MouseEvent} event */
  function onClick(event) {
    const { detail, target } = event;
    const pressed = target instanceof Element ? target.closest("a, button, summary") : null;
    // By the second click of two, another button may have moved under the pointer.
    if (detail > 1 && pressed?.matches("a, button:not(.repeats)")) {
      event.preventDefault();
      event.stopPropagation();
    }
    // After a click, Enter should still play the turn, and not press that button again.
    if (detail > 0 && pressed instanceof HTMLElement) pressed.blur();
    update();
  }

  /** @param {Event} event */
  function onToggle({ target }) {
    const isClosed = target instanceof Element && target.matches(".drop:not([open])");
    if (isClosed && target.contains(document.activeElement)) focusMain();
  }

  addEventListener("click", onClick, { capture: true });
  addEventListener("toggle", onToggle, { capture: true });
  addEventListener("pointerdown", () => (isUsingPointer = true));
  addEventListener("change", ({ target }) => {
    if (isUsingPointer && target instanceof HTMLSelectElement) target.blur();
  });
}
