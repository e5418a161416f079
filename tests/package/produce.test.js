// The `produce` that a bundle gives boardgame.io, beside the Immer that it stands in for.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { produce } from "../../js/src/boardgame/produce.js";
import { randomPicks } from "./oracle.js";

const immer = createRequire(import.meta.resolve("boardgame.io"))("immer");

const isObject = (value) => typeof value === "object" && value !== null;
const objectsIn = (value) =>
  isObject(value) ? [value, ...Object.values(value).flatMap(objectsIn)] : [];

/** For each object in some states, the first place in which it is. */
const identities = (states) => objectsIn(states).map((object, _, all) => all.indexOf(object));

function firstState() {
  const player = { hand: [{ rank: 1 }, { rank: 2 }], score: 0 };
  return { players: Array(2).fill(player), first: player, cells: Array(3), none: null, round: 1 };
}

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
    (one, other) => objectsIn(other).includes(one) || (one[keyOf(one)] = { wrapped: other }),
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

test("a move and the hooks after it give Immer's states, share what it shares, and leave the earlier ones alone", () => {
  for (let seed = 1; seed <= 2000; seed++) {
    const [ours, theirs] = [produce, immer.produce].map((run) => {
      const [pick, seen, states] = [randomPicks(seed * 999), [], [firstState()]];
      while (states.length < 5) states.push(run(states.at(-1), randomRecipe(pick, seen)));
      return { text: JSON.stringify({ seen, states }), firsts: identities(states) };
    });
    assert.equal(ours.text, theirs.text, `seed ${seed}`);
    // Ours also keeps an object that was changed and then changed back.
    const isSplit = theirs.firsts.some((first, at) => ours.firsts[first] !== ours.firsts[at]);
    assert.ok(!isSplit, `seed ${seed} made two objects of one`);
  }
});

test("it takes any `G`, and refuses a change together with a new `G`, as Immer does", () => {
  class Counter {
    count = 0;
  }
  const frozen = Object.freeze({ deck: Object.freeze([1, 2]) });
  for (const run of [produce, immer.produce]) {
    const texts = (base, recipe) => JSON.stringify([run(base, recipe), base]);
    const hostile = JSON.parse('{"in":{"__proto__":{"count":0}}}');
    for (const [base, recipe, expected] of [
      [[{ count: 0 }], (G) => void G[0].count++, '[[{"count":1}],[{"count":0}]]'],
      [1, (G) => G + 1, "[2,1]"],
      [null, () => {}, "[null,null]"],
      [frozen, (G) => void G.deck.pop(), '[{"deck":[1]},{"deck":[1,2]}]'],
      [{ own: new Counter() }, (G) => G.own instanceof Counter, '[true,{"own":{"count":0}}]'],
      [{ match: /(?<file>e)/.exec("e4") }, (G) => G.match.groups.file, '["e",{"match":["e","e"]}]'],
      [hostile, (G) => [G.in.count], '[[null],{"in":{"__proto__":{"count":0}}}]'],
    ])
      assert.equal(texts(base, recipe), expected);
    for (const recipe of [
      (G) => G.round++,
      (G) => G.cells.push(1),
      (G) => delete G.first.score,
      (G) => (G.cells = Array(3)),
    ])
      assert.throws(() => run(firstState(), recipe));
  }
});
