// Logging in through an outside provider: leaving for its page, and coming back with a code.

import { account, client, inWords, notify, root, signIn } from "../app.js";
import { inTab } from "../storage.js";

const KEY = `turnpike ${root.pathname} outside login`;

/** @param {string} provider @param {string} [invitation] */
export async function begin(provider, invitation) {
  const { url, secret } = await client.call("POST", "logins", { provider });
  inTab.setItem(KEY, JSON.stringify({ secret, invitation, from: location.href }));
  location.assign(url);
}

/** It goes back to the address at which the login began. @param {string} code */
export async function finish(code) {
  const { secret, invitation, from } = JSON.parse(inTab.getItem(KEY) ?? "{}");
  const back = new URL(from ?? root);
  try {
    if (!secret) throw new Error("That login was not begun in this tab. Try again from here.");
    signIn(await client.call("POST", "logins/finish", { secret, code, invitation }));
    if (invitation) back.searchParams.delete("invitation");
    notify(`You are logged in as ${account()?.name}.`);
  } catch (error) {
    notify(inWords(error));
  }
  inTab.removeItem(KEY);
  history.replaceState(null, "", back);
}
