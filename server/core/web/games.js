// Loads the games that the server has, each with its own page if it has one, and says what such a
// page must provide.

import { client } from "./app.js";
import { plainGame } from "./plain/game.js";
/** @import { KeyPress, Screen } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { Playback, Turn } from "./match/playback.js" */
/** @import { GameInfo, LineOver, Match } from "./protocol.js" */
/** @import { Connection, Message, Prompt } from "./turnpike.js" */

/**
 * What a game's screen is given. In a replay it has no seat, nobody is waited for, and nothing is sent.
 * @typedef {object} MatchContext
 * @property {Match} match
 * @property {any} scene
 * @property {Playback<any, any, any>} playback
 * @property {number | null} seat Null for a spectator, and after resigning or the end.
 * @property {number | null} viewer The viewer's own seat, even then and in a replay.
 * @property {boolean} [teaches] It is the player's first match, and they have not skipped the lesson.
 * @property {number[]} waiting
 * @property {any} view The view that the playback has come to.
 * @property {Prompt | null} prompt The open turn, if there is one.
 * @property {Set<number | undefined>} finalIds The unanswered requests of which the player is told if they are late.
 * @property {(orders: unknown) => void} order Sends final orders for the open turn.
 * @property {Pick<Connection, "send" | "submit" | "isPending">} connection
 */
/**
 * The game's part of a match's screen. It plays, spectates and replays, and holds no rules.
 * @typedef {object} GameScreen
 * @property {() => Child} render
 * @property {() => string} headline
 * @property {(message: Message) => void} onMessage Called after the context has been updated.
 * @property {(press: KeyPress) => boolean} key Returns whether it handled the key.
 * @property {(over: LineOver) => Child} result
 * @property {(seconds: number) => boolean | void} [frame] Draws. It may return whether `render` must be
 *   called again. Otherwise it is, whenever the playback has moved.
 * @property {() => number[]} [follows] The subjects whose `detail` sentences the log shows.
 * @property {() => boolean} [isOnClock]
 * @property {() => void} [close]
 */
/**
 * The default export of a game's `game.js`. What it leaves out is taken from the plain game.
 * @typedef {object} GameModule
 * @property {string} icon An SVG path on a grid of 24.
 * @property {string} [picture] The address of the picture on its card in the lobby.
 * @property {{ label: string, about: string, options: object }} [lesson] The quick match for a first visit.
 * @property {(context: MatchContext) => Pick<GameScreen, "render"> & Partial<GameScreen>} screen
 * @property {(turn: Turn<any, any, any>) => number} turnSeconds How long a turn's animation lasts.
 * @property {[keys: string, action: string][]} keys
 * @property {string | ((match: Match) => string)} resignQuestion
 * @property {(match: Match) => boolean} [offersARematch] By default every match does.
 * @property {(match: Match, entry: any, change: (entry: unknown) => void, home: any) => Child} [partyPicker]
 * @property {boolean} [hasStakes] A player sees what they would risk before the match can start.
 * @property {{ name: string, open: (home: any) => Screen | Promise<Screen> }} [home]
 * @property {() => Promise<{ default: Partial<GameModule> }>} [forMatches] Imports the fields that only a
 *   match needs, so that the lobby does not wait for them.
 */
/** @typedef {GameModule & { name: string, info?: GameInfo }} Game It has no `info` if the server lacks it. */
/** @typedef {Omit<Game, "screen"> & Partial<GameModule>} LobbyGame It may lack what only its matches need. */
/** @typedef {LobbyGame & { info: GameInfo }} ServedGame */

/** @type {GameInfo[] | undefined} */
let served;
/** @type {Map<string, Promise<Partial<GameModule>>>} */
const pages = new Map();
/** @type {Map<string, Promise<unknown>>} */
const styles = new Map();

/** @returns {Promise<GameInfo[]>} */
const servedGames = async () => (served ??= (await client.call("GET", "games")).games);

/** @param {URL} folder @returns {Promise<Partial<GameModule>>} */
async function loadPage(folder) {
  try {
    return (await import(new URL("game.js", folder).href)).default;
  } catch (error) {
    console.error(`${folder}game.js did not load, so the plain screen is used.`, error);
    dispatchEvent(new ErrorEvent("screenerror", { error }));
    return {};
  }
}

/** @param {URL} folder */
const loadStyles = (folder) =>
  new Promise((settle) => {
    const href = new URL("game.css", folder);
    const props = { rel: "stylesheet", href, onload: settle, onerror: settle };
    document.head.append(Object.assign(document.createElement("link"), props));
  });

/** It is beside this module, whose folder's name has the page's version in it. @param {GameInfo} info */
const folderOf = ({ page }) => page && new URL(page.replace("web/", ""), import.meta.url);

/** @param {GameInfo} info @returns {Promise<ServedGame>} */
async function withPage(info) {
  const [{ name }, folder] = [info, folderOf(info)];
  if (folder && !pages.has(name)) pages.set(name, loadPage(folder));
  return { ...plainGame, ...(await pages.get(name)), name, info };
}

/** For the lobby, which needs no game's styles. */
export const loadGames = async () => Promise.all((await servedGames()).map(withPage));

/** @param {string} name @returns {Promise<LobbyGame>} */
export async function loadGame(name) {
  const info = (await servedGames()).find((each) => each.name === name);
  if (!info) return { ...plainGame, name };
  const folder = folderOf(info);
  if (folder && !styles.has(name)) styles.set(name, loadStyles(folder));
  return (await Promise.all([withPage(info), styles.get(name)]))[0];
}

/** @param {string} name @returns {Promise<Game>} */
export async function loadGameForAMatch(name) {
  const inTheLobby = await loadGame(name);
  const game = { ...inTheLobby, ...(await inTheLobby.forMatches?.())?.default };
  return { ...game, screen: game.screen ?? (await import("./plain/screen.js")).plainScreen };
}

/** @param {LobbyGame[]} games @param {string} name */
export const iconOf = (games, name) => (games.find((each) => each.name === name) ?? plainGame).icon;
