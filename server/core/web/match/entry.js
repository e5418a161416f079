// What a player has chosen to bring to a match. The server shows only part of that, so the tab keeps it.

/** @param {string} matchId */
const shelf = (matchId) => `turnpike entry ${matchId}`;

/** @param {string} matchId @returns {unknown} */
export const entryFor = (matchId) =>
  JSON.parse(sessionStorage.getItem(shelf(matchId)) ?? "null") ?? undefined;

/** @param {string} matchId @param {unknown} entry */
export const keepEntry = (matchId, entry) =>
  sessionStorage.setItem(shelf(matchId), JSON.stringify(entry ?? null));
