// Runs boardgame.io's own reducer, behind the checks that it leaves to its server or to nobody.

import { CreateGameReducer, InitializeGame, ProcessGameConfig } from "boardgame.io/internal";
/** @import { Action } from "../../types/boardgame.js" */

/**
 * boardgame.io's state. The entries of `_undo` and `_redo` are JSON texts, as few moves need them parsed.
 * @typedef {{ G: any, ctx: any, plugins: Record<string, any>, _stateID: number, _undo: string[], _redo: string[] }} Table
 */
/** @typedef {{ table: Table, log: any[] }} Played */

/** Each entry is a whole state, and a turn of boardgame.io's may last all match. */
const UNDO_CHARS_MAX = 500_000;
const ERRORS = {
  "action/invalid_move": "that move is not allowed",
  "action/unavailable_move": "that move cannot be made now",
  "action/action_disabled": "this game has no undo",
  "action/action_invalid": "there is no move to undo or redo",
};

/** @param {unknown[]} entries @param {number} newest The index of the end to keep. */
function stored(entries, newest) {
  if (entries.length === 0) return [];
  const texts = entries.map((entry) => (typeof entry === "string" ? entry : JSON.stringify(entry)));
  let chars = texts.reduce((sum, text) => sum + text.length, 0);
  while (chars > UNDO_CHARS_MAX) chars -= (newest === 0 ? texts.pop() : texts.shift())?.length ?? 0;
  return texts;
}

/** @param {any} state @returns {Table} */
const tableOf = ({ G, ctx, plugins, _stateID, _undo, _redo }) => ({
  G,
  ctx,
  plugins,
  _stateID,
  _undo: stored(_undo, -1),
  _redo: stored(_redo, 0),
});

/** The ids of the players who may act. A client's event can put any text among them. @param {Table} table @returns {string[]} */
export const activeIn = ({ ctx }) =>
  ctx.activePlayers ? Object.keys(ctx.activePlayers) : [ctx.currentPlayer];

/** @param {any} definition */
export function rulesOf(definition) {
  /** @type {any} */
  const game = ProcessGameConfig(definition);
  /** @type {(state: any, action: any) => any} */
  const reducer = CreateGameReducer({ game });
  // Before 0.50, the default view returns its first argument.
  const takesOneObject = /** @type {any} */ (ProcessGameConfig({})).playerView({ G: 0 }) === 0;
  const filteredPlugins = game.plugins.filter((/** @type {any} */ plugin) => plugin.playerView);

  /** @param {Table} table @param {string} type @param {object} payload @returns {Played | string} */
  function reduce(table, type, payload) {
    const next = reducer(table, { type, payload });
    const error = /** @type {keyof ERRORS | undefined} */ (next.transients?.error?.type);
    // Older versions refuse by changing nothing.
    const isSame = next._stateID === table._stateID && next.G === table.G && next.ctx === table.ctx;
    if (error || isSame) return (error && ERRORS[error]) ?? ERRORS["action/invalid_move"];
    return { table: tableOf(next), log: next.deltalog ?? [] };
  }

  return {
    game,

    /** @param {number} numPlayers @param {unknown} setupData @param {string} seed */
    start: (numPlayers, setupData, seed) =>
      tableOf(
        InitializeGame({ game: { ...game, seed: game.seed ?? seed }, numPlayers, setupData }),
      ),

    /** Returns a sentence for an action that no client may ever send. @param {Action} action */
    check({ move, event, undo, redo }) {
      if ([move, event, undo, redo].filter((part) => part !== undefined).length !== 1)
        return "orders have one of `move`, `event`, `undo` and `redo`";
      if (move !== undefined && !game.moveNames.includes(move)) return "there is no such move";
      if (event === "endGame") return "only the game's own rules can end it";
      if (event !== undefined && !game.flow.enabledEventNames.includes(event))
        return "this game does not let players send that event";
      return undefined;
    },

    /** Plays a checked action, or returns a sentence. It may spoil `table`. @param {Table} table @param {string} playerID @param {Action} action */
    play(table, playerID, { move, event, args = [], undo }) {
      const active = activeIn(table);
      if (table.ctx.gameover !== undefined) return "the game is over";
      if (!active.includes(playerID)) return "it is not your turn";
      if (move !== undefined) return reduce(table, "MAKE_MOVE", { type: move, args, playerID });
      if (event !== undefined) return reduce(table, "GAME_EVENT", { type: event, args, playerID });
      if (active.length > 1) return "nobody can undo or redo while several players are active";
      const [_undo, _redo] = [table._undo, table._redo].map((texts) =>
        texts.map((text) => JSON.parse(text)),
      );
      return reduce({ ...table, _undo, _redo }, undo ? "UNDO" : "REDO", {
        type: null,
        args: null,
        playerID,
      });
    },

    /** Ends a player's stage or turn for them, however few moves they have made. With null, it ends the turn. @param {Table} table @param {string | null} id */
    skip(table, id) {
      const ctx = id === null ? { ...table.ctx, activePlayers: null } : table.ctx;
      const playerID = id ?? ctx.currentPlayer;
      const _activePlayersMinMoves = ctx._activePlayersMinMoves && {
        ...ctx._activePlayersMinMoves,
        [playerID]: 0,
      };
      const type = ctx.activePlayers ? "endStage" : "pass";
      return reduce(
        { ...table, ctx: { ...ctx, ...(ctx.activePlayers && { _activePlayersMinMoves }) } },
        "GAME_EVENT",
        { type, args: [], playerID },
      );
    },

    /** Returns the function that gives each player's view. Views share what they can, so that it is encoded once. @param {Table} table */
    viewsOf({ G, ctx, plugins, _stateID }) {
      const withoutSeed = { ...plugins, random: {} };
      return (/** @type {string | null} */ playerID) => {
        let shown = withoutSeed;
        for (const { name, playerView } of filteredPlugins) {
          const data = playerView({ G, ctx, game, data: plugins[name]?.data, playerID });
          shown = { ...shown, [name]: { data } };
        }
        const seen = takesOneObject
          ? game.playerView({ G, ctx, playerID })
          : game.playerView(G, ctx, playerID);
        return { G: seen, ctx, plugins: shown, _stateID };
      };
    },

    /** @param {{ G: any, ctx: any }} table @param {string} playerID @returns {Action[]} */
    enumerate({ G, ctx }, playerID) {
      /** @param {any} listed */
      const actionOf = ({ type, payload, move, event, args }) =>
        payload
          ? { [type === "GAME_EVENT" ? "event" : "move"]: payload.type, args: payload.args }
          : { move, event, args };
      return (game.ai.enumerate(G, ctx, playerID) ?? []).map(actionOf);
    },
  };
}
