// The games that have screens, and what the rest of the page asks of each.

import { dungeon } from "./dungeon/game.js";
import { plainGame } from "./plain/game.js";
import { raid } from "./raid/game.js";
import { road } from "./road/game.js";
/** @import { KeyPress, Screen } from "./app.js" */
/** @import { Child } from "./dom.js" */
/** @import { Playback, Turn } from "./match/playback.js" */
/** @import { Match, Message, Outcome, Request } from "./turnpike.js" */

/** @typedef {{ min_seats: number, max_seats: number }} Seats */
/**
 * A line of the form for a new match. A choice of `undefined` leaves it to the server.
 * @typedef {{ key: string, label: string, choices: [value: any, text: string][] }} Field
 */
/**
 * What a game's screen is given. In a replay it has no seat, and nobody is waited for.
 * @typedef {object} MatchContext
 * @property {Match} match
 * @property {any} scene
 * @property {Playback<any, any, any>} playback
 * @property {number | null} seat Null for a spectator, and after resigning or the end.
 * @property {number[]} waiting
 * @property {(request: Request) => number} send
 */
/**
 * The game's part of a match's screen. It plays, spectates and replays, and holds no rules.
 * @typedef {object} GameScreen
 * @property {() => Child} render
 * @property {() => string} headline
 * @property {(message: Message) => void} onMessage After the playback has taken it in.
 * @property {(press: KeyPress) => boolean} key
 * @property {(outcome: Outcome) => Child} result
 * @property {(seconds: number) => boolean} [frame] Draws. True if the rest must be rendered again.
 * @property {() => boolean} [isOnClock]
 * @property {() => void} [close]
 */
/**
 * @typedef {object} Game
 * @property {string} name
 * @property {string} about
 * @property {string} icon
 * @property {{ label: string, request: object }} quick A match that one click starts.
 * @property {number} seatsMax
 * @property {(options: Record<string, any>) => Field[]} fields
 * @property {(options: any) => string} summary
 * @property {(announced: any) => string} party
 * @property {(match: Match, entry: any, change: (entry: unknown) => void, home: any) => Child} [entry] What to bring.
 * @property {boolean} [hasStakes] A player sees what they would risk before they are seated.
 * @property {{ name: string, open: (home: any) => Screen }} [home]
 * @property {(turn: Turn<any, any, any>) => number} seconds How long a turn plays.
 * @property {(event: any) => string | undefined} notable A mark for a replay's timeline.
 * @property {(context: MatchContext) => GameScreen} screen
 * @property {[keys: string, action: string][]} keys
 * @property {string} resignQuestion The question that is asked first.
 */

/** @type {Game[]} */
const GAMES = [road, raid, dungeon];

/** @param {string} name @param {Seats} [seats] @returns {Game} */
export const gameCalled = (name, seats) =>
  GAMES.find((each) => each.name === name) ?? plainGame(name, seats);
