// What a player has chosen to bring to a match. The server shows only part of that, so the tab keeps it.

/** @param {string} matchId */
const storageKey = (matchId) => `turnpike entry ${matchId}`;

/** @param {string} matchId @returns {unknown} */
export const entryFor = (matchId) =>
  JSON.parse(sessionStorage.getItem(storageKey(matchId)) ?? "null") ?? undefined;

/** @param {string} matchId @param {unknown} entry */
export const keepEntry = (matchId, entry) =>
  sessionStorage.setItem(storageKey(matchId), JSON.stringify(entry ?? null));
