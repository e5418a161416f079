// The guest accounts of boardgame.io clients that have no credentials.

import { Client, Failure } from "#client";

/** Clients that start together share one account, or the second would find its seat taken. @type {Map<string, Promise<string>>} */
const tokens = new Map();

/** @param {string} server @param {string} key @param {string} [name] */
async function logIn(server, key, name) {
  const storage = typeof window === "undefined" ? undefined : window.localStorage;
  const earlier = storage?.getItem(key);
  try {
    if (earlier)
      return await new Client(server, earlier).call("GET", "account").then(() => earlier);
  } catch (error) {
    if (!(error instanceof Failure && error.code === "unauthorized")) throw error;
  }
  const { token } = await new Client(server).call("POST", "guests", { name });
  storage?.setItem(key, token);
  return token;
}

/**
 * There is one for each `playerID`, as a page may show several players. A browser keeps them.
 * @param {string} server @param {string | null} playerID @param {string} [name]
 */
export function guestToken(server, playerID, name) {
  const key = `turnpike.boardgame.${server}.${playerID}`;
  const token = tokens.get(key) ?? logIn(server, key, name);
  tokens.set(key, token);
  token.catch(() => tokens.delete(key));
  return token;
}
