import type { Game } from "./game.js";

/** A seat's orders. They have one of `move`, `event`, `undo` and `redo`. */
export interface Action {
  move?: string;
  event?: string;
  args?: unknown;
  undo?: boolean;
  redo?: boolean;
}

export type Settings = Partial<
  Pick<
    Game,
    | "name"
    | "seats"
    | "version"
    | "about"
    | "fields"
    | "quickMatch"
    | "turnMs"
    | "cpuMs"
    | "turnsMax"
    | "cooperative"
    | "revealsReplay"
  >
> & {
  /** One for each seat, if `ctx.gameover` does not say who won. The highest wins. */
  scores?(given: { G: any; ctx: any }): number[];
};

/** Makes a script of a boardgame.io game, which your own copy of boardgame.io runs. */
export function fromBoardgame(game: object, settings?: Settings): Game<any, any, Action>;
