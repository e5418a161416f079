// Joins a game's screen to a match, live or replayed.

import { el } from "../dom.js";
import { ordinal, title } from "../words.js";
import { nameOf } from "./parts.js";
/** @import { Game, GameScreen, MatchContext } from "../games.js" */

/**
 * @param {Pick<MatchContext, "match" | "scene" | "playback" | "viewer" | "connection" | "teaches">} parts
 * @returns {MatchContext}
 */
export function matchContext(parts) {
  /** @type {MatchContext} */
  const context = {
    ...parts,
    seat: null,
    waiting: [],
    prompt: null,
    finalIds: new Set(),
    get view() {
      return context.playback.viewBefore(context.playback.index);
    },
    order(orders) {
      const { seat, prompt, connection } = context;
      // They add to those that await an answer, as a draw offer must not replace a move.
      if (seat !== null && prompt)
        context.finalIds.add(
          connection.submit({ type: "orders", turn: prompt.turn, orders }, { adds: true }),
        );
    },
  };
  return context;
}

/** The game's screen, with defaults for all that it leaves out. @param {Game} game @param {MatchContext} context */
export function openScreen(game, context) {
  const { playback } = context;
  /** @type {Omit<GameScreen, "render">} */
  const defaults = {
    headline() {
      const turn = playback.playing?.turn ?? (playback.turns.at(-1)?.turn ?? 0) + 1;
      const isOver = playback.isAtTheEnd && context.match.status === "over";
      return `${title(game.name)} · ${isOver ? "the end" : `turn ${turn}`}`;
    },
    onMessage() {},
    key: () => false,
    result: ({ outcome, ending }) => [
      el("h2", ending),
      outcome.standings.map(({ seat, place, won }) =>
        el("p", `${ordinal(place)} `, el("bdi", nameOf(context, seat)), won && " wins"),
      ),
    ],
  };
  const screen = game.screen(context);
  for (const [name, method] of Object.entries(defaults))
    if (!(name in screen)) Reflect.set(screen, name, method);
  return /** @type {GameScreen} */ (screen);
}
