// Plays the same random actions through Turnpike and through boardgame.io's own `Master`, and compares
// what each accepts and all that each player is sent.

import assert from "node:assert/strict";
import { test } from "node:test";
import { sitDown } from "./table.js";

const [SEATS, ACTIONS_MAX, SEEDS] = [3, 250, [1, 2]];
const stored = (value) => JSON.parse(JSON.stringify(value));

export function randomPicks(seed) {
  return (items) =>
    items[Math.floor(((seed = (seed * 48271) % 0x7fffffff) / 0x7fffffff) * items.length)];
}

/** Its store goes through JSON, as a database's does. */
function oracle({ Master, InitializeGame, getFilterPlayerView }, game, setupData) {
  const own = { state: stored(InitializeGame({ game, numPlayers: SEATS, setupData })), log: [] };
  const store = {
    type: () => 0,
    fetch: () => ({ state: stored(own.state) }),
    setState: (_, state, log = []) =>
      Object.assign(own, { state: stored(state), log: [...own.log, ...stored(log)] }),
  };
  const master = new Master(game, store, { sendAll() {} });
  return Object.assign(own, {
    async accepts(playerID, { move, event, args = [], undo }) {
      const type = move ? "MAKE_MOVE" : event ? "GAME_EVENT" : undo ? "UNDO" : "REDO";
      const before = stored({ state: own.state, log: own.log });
      const payload = { type: move ?? event ?? null, args: move || event ? args : null, playerID };
      await master.onUpdate({ type, payload }, own.state._stateID, "", playerID);
      return own.state._stateID > before.state._stateID || !Object.assign(own, before);
    },
    sentTo(playerID) {
      const update = { type: "update", args: ["", { ...own.state, deltalog: own.log }] };
      const [, { G, ctx, plugins, _stateID }, log] = getFilterPlayerView(master.game)(
        playerID,
        update,
      ).args;
      return stored({ view: { G, ctx, plugins, _stateID }, log });
    },
  });
}

function sentTo({ heard, last }) {
  const log = [];
  for (const { kind, entries } of heard.flatMap(({ events }) => events ?? []))
    log.splice(kind === "own_log" ? -entries.length : log.length, entries.length, ...entries);
  return { view: last.view, log };
}

/** boardgame.io leaves `redact: false` and a hidden `redact` in or out as it happens to. */
const comparable = (sent) =>
  JSON.parse(JSON.stringify(sent), (key, value) => (key === "redact" ? undefined : value));

/** `games` has, for each name, what besides its moves must come up. Returns a function that adds the tests. */
export async function prepareComparison(project, games) {
  const names = Object.keys(games);
  // Both sides then roll the same dice.
  for (const name of names)
    await project.write(
      `src/seeded-${name}.js`,
      `import game from "./${name}.js"; export default { ...game, seed: 7 };`,
    );
  const server = await project.serve(names.map((name) => `seeded-${name}`));
  const library = await project.import(`
    export { Client } from "turnpike";
    export { Master } from "boardgame.io/master";
    export { InitializeGame, getFilterPlayerView } from "boardgame.io/internal";
    ${names.map((name) => `export { default as ${name} } from "./src/seeded-${name}.js";`).join("\n")}`);

  const addTest = (name) =>
    test(`random play of ${name} gives what boardgame.io's own server does`, async (context) => {
      context.mock.method(console, "error", () => {});
      context.mock.method(console, "log", () => {});
      const [game, played] = [library[name], new Set()];
      for (const seed of SEEDS) {
        const [pick, setupData] = [randomPicks(seed * 999), { goal: 10 + 10 * seed }];
        const theirs = oracle(library, game, setupData);
        const ours = await sitDown(library.Client, server, {
          game: name,
          seats: SEATS,
          options: { setupData },
        });
        context.after(ours.close);
        for (
          let count = 0;
          count < ACTIONS_MAX && theirs.state.ctx.gameover === undefined;
          count++
        ) {
          const { G, ctx } = theirs.state;
          const active = Object.keys(ctx.activePlayers ?? { [ctx.currentPlayer]: null });
          const playerID = pick([...active, ...active, ...active, pick(ctx.playOrder)]);
          const undos =
            theirs.state._redo.length > 0
              ? Array(8).fill({ redo: true })
              : [{ undo: true }, { redo: true }];
          const action = pick([...game.ai.enumerate(G, ctx, playerID), { undo: true }, ...undos]);
          const refusal = await ours.order(Number(playerID), action);
          const place = `seed ${seed}, action ${count} by ${playerID}: ${JSON.stringify(action)}, ${refusal}`;
          assert.equal(refusal === undefined, await theirs.accepts(playerID, action), place);
          played.add(refusal ? "a refusal" : (action.move ?? Object.keys(action)[0]));
          // That game's view fails for a spectator.
          for (const [seat, viewer] of ours.viewers
            .slice(0, name === "race" ? SEATS : undefined)
            .entries())
            assert.deepEqual(
              comparable(sentTo(viewer)),
              comparable(theirs.sentTo(seat < SEATS ? `${seat}` : null)),
              place,
            );
        }
        assert.equal(ours.viewers[0].last.type === "over", theirs.state.ctx.gameover !== undefined);
      }
      const moves = new library.Master(game).game.moveNames;
      const expected = [...moves, "a refusal", ...games[name]];
      assert.deepEqual(
        expected.filter((kind) => !played.has(kind)),
        [],
      );
    });
  return () => names.forEach(addTest);
}
