// The frame of a game's home: it keeps the home fresh, and does deeds in it.

import { runAction, client, header, poll } from "../app.js";
import { h } from "../dom.js";
/** @import { Screen } from "../app.js" */
/** @import { Child } from "../dom.js" */

/** @typedef {(deed: object, question?: string, done?: () => void) => void} Act With a question, it is asked first. */

/**
 * @template Home
 * @param {string} game @param {string} name @param {Home} home
 * @param {(home: Home, act: Act) => { purse?: string, body: Child }} describe
 * @returns {Screen}
 */
export function homeScreen(game, name, home, describe) {
  const path = `games/${game}/home`;
  let deeds = 0;
  /** @type {Act} */
  const act = (deed, question, done) => {
    if (question && !confirm(question)) return;
    void runAction(async () => {
      home = await client.call("POST", path, deed);
      deeds++;
      done?.();
    });
  };
  const close = poll(async () => {
    const before = deeds;
    const seen = await client.call("GET", path);
    // A load that a deed has overtaken is out of date.
    if (deeds === before) home = seen;
  });
  const render = () => {
    const { purse, body } = describe(home, act);
    return [header(h("h1", {}, name), h("strong.end.purse", {}, purse)), h("main.home", {}, body)];
  };
  return { render, close, title: () => `${name} · Turnpike` };
}
