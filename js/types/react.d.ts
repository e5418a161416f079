import type { Client, Link, Match, Outcome, Prompt } from "#client";
import type { EventOf, Game, OrdersOf, SceneOf, ViewOf } from "./game.js";

export interface MatchState<G> {
  link: Link;
  match: Match | null;
  /** Null for a spectator. */
  seat: number | null;
  scene: SceneOf<G> | null;
  /** Null until the match has started. */
  view: ViewOf<G> | null;
  /** The open turn, with its deadline, clocks and choices. */
  prompt: Prompt<ViewOf<G>> | null;
  /** The players that the turn waits for. */
  waiting: number[];
  /** The latest thousand since the component was mounted. */
  events: EventOf<G>[];
  /** Those of the last turn. */
  frames: unknown;
  outcome: Outcome | null;
  /** Why the server refused the last message, until it accepts one. */
  error: string | null;
}

/** Follows a match by its id or code, and reconnects by itself. With no code, it does nothing. */
export function useMatch<G = Game>(
  client: Client,
  code?: string | null,
): MatchState<G> & {
  isAwaited: boolean;
  order(orders: OrdersOf<G>): void;
  undo(): void;
  resign(): void;
};
