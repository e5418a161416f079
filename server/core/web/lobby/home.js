// The frame of a game's home. It polls the home, and sends the player's deeds.

import { runAction, client, header, poll } from "../app.js";
import { el } from "../dom.js";
import { ask } from "../input.js";
import { registerAdvice } from "./account.js";
/** @import { Screen } from "../app.js" */
/** @import { Child } from "../dom.js" */

/** @typedef {(deed: object, asking?: [question: string, yes: string], done?: () => void) => Promise<void>} Act Sends a deed, once the player agrees, if they are asked. */

/**
 * @template Home
 * @param {string} game @param {string} name @param {Home} home
 * @param {(home: Home, act: Act) => { balance?: string, hasProgress: boolean, body: Child }} describe
 * @returns {Screen}
 */
export function homeScreen(game, name, home, describe) {
  const path = `games/${game}/home`;
  let deeds = 0;
  /** @type {Act} */
  const act = async (deed, asking, done) => {
    if (asking && !(await ask(...asking))) return;
    void runAction(async () => {
      home = await client.call("POST", path, deed);
      deeds++;
      done?.();
    });
  };
  const close = poll(async () => {
    const before = deeds;
    const seen = await client.call("GET", path);
    // A deed's answer is newer than that of a poll which began before it.
    if (deeds === before) home = seen;
  });
  const render = () => {
    const { balance, hasProgress, body } = describe(home, act);
    const heading = header(el("h1", name), el("strong.end.balance", balance));
    return [heading, el("main.home", body, hasProgress && registerAdvice())];
  };
  return { render, close, title: () => `${name} · Turnpike` };
}
