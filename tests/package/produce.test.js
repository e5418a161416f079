// The `produce` that a bundle gives boardgame.io, beside the Immer that it stands in for.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { canCopy, produceByCopying, withParsed } from "../../js/src/boardgame/produce.js";
import { randomPicks } from "./oracle.js";

const { Immer } = createRequire(import.meta.resolve("boardgame.io"))("immer");
const immer = new Immer({ autoFreeze: false });

const isObject = (value) => typeof value === "object" && value !== null;
const objectsIn = (value) =>
  isObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : [];

const reparsed = (value) => JSON.parse(JSON.stringify(value));

function firstState() {
  const player = { hand: [{ rank: 1 }, { rank: 2 }], score: 0 };
  const players = [player, player];
  return reparsed({ players, first: player, cells: Array(3), none: null, round: 1 });
}

/** For each object in a state, the first place in which it is. */
const identities = (state) => objectsIn(state).map((object, _, all) => all.indexOf(object));

/** Changes `G` as moves do, and notes what it reads. The same picks give the same changes. */
function randomRecipe(pick, seen) {
  const keyOf = (object) => pick(Array.isArray(object) ? [0, 1] : [...Object.keys(object), "new"]);
  const descend = (value) => {
    const child = value[keyOf(value)];
    return isObject(child) && pick([true, true, false]) ? descend(child) : value;
  };
  const steps = [
    (one) => (one[keyOf(one)] = pick([0, 1, "text", null])),
    (one) => (one[keyOf(one)] = Array(2).fill({ rank: 3 })),
    (one, other) => objectsIn(other).includes(one) || (one[keyOf(one)] = other),
    (one) => (Array.isArray(one) ? one.shift() : delete one[keyOf(one)]),
    (one) => Array.isArray(one) && one.push({ rank: one.length }),
    (one) => Array.isArray(one) && one.reverse(),
    (one, other) => seen.push(one === other, Object.values(one).indexOf(other)),
    (one) => seen.push(JSON.stringify(one)),
  ];
  return (G) => {
    if (pick([true, false, false, false])) return { ...G, kept: descend(G)[0] };
    for (let left = pick([0, 1, 3, 6]); left > 0; left--) pick(steps)(descend(G), descend(G));
    return pick([G, undefined]);
  };
}

test("moves give Immer's states, with the same objects shared, and leave the earlier states alone", () => {
  for (let seed = 1; seed <= 2000; seed++) {
    const [ours, theirs] = [produceByCopying, immer.produce].map((run) => {
      const [pick, seen, states] = [randomPicks(seed * 999), [], [firstState()]];
      while (states.length < 5) {
        const next = run(states.at(-1), randomRecipe(pick, seen));
        seen.push(identities(next));
        states.push(reparsed(next));
      }
      return JSON.stringify({ seen, states });
    });
    assert.equal(ours, theirs, `seed ${seed}`);
  }
});

test("only the object that has just been parsed is copied", () => {
  const G = firstState();
  assert.ok(withParsed(G, () => canCopy(G) && !canCopy(firstState())));
  assert.ok(!canCopy(G));
  for (const other of [[], 1, null]) assert.ok(!withParsed(other, () => canCopy(other)));
});

test("a change together with a new `G` is refused, and `__proto__` is a field like any other", () => {
  for (const run of [produceByCopying, immer.produce]) {
    for (const recipe of [(G) => G.round++, (G) => G.cells.push(1), (G) => delete G.first.score])
      assert.throws(() => run(firstState(), recipe));
    const hostile = JSON.parse('{"in":{"__proto__":{"count":0}}}');
    assert.deepEqual(
      run(hostile, (G) => [G.in.count]),
      [undefined],
    );
  }
});
