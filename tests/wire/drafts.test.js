// When the page sends its drafts, on a clock that the test controls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Plan } from "../../server/core/web/match/plan.js";

/** Returns a plan in an open turn, and each submission as [time, orders, ready]. */
function planning(context, msLeft, { waiting = [0], hasAllies = false } = {}) {
  const [sent, window] = [[], new EventTarget()];
  globalThis.addEventListener = window.addEventListener.bind(window);
  globalThis.removeEventListener = window.removeEventListener.bind(window);
  context.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  context.mock.method(performance, "now", () => Date.now());
  const submit = ({ orders, ready }) => sent.push([Date.now(), orders, ready]);
  const plan = new Plan(
    { seat: 0, connection: { submit, isPending: () => false } },
    () => 0,
    () => hasAllies,
  );
  plan.onMessage({ type: "prompt", turn: 1, ms_left: msLeft, waiting });
  /** Each change is to the time at which it was made. */
  function pass(ms, isDragging) {
    for (const end = Date.now() + ms; Date.now() < end; context.mock.timers.tick(50))
      if (isDragging) plan.change(Date.now());
  }
  return { plan, sent, window, pass };
}

for (const [hasAllies, times] of [
  [true, [1500, 3000, 4500, 5750]],
  [false, [5000, 6950]],
]) {
  test(`a drag sends a draft now and then, and at rest, with allies: ${hasAllies}`, (context) => {
    const { sent, pass } = planning(context, null, { hasAllies });
    pass(5500, true);
    pass(5000);
    assert.deepEqual([sent.map(([ms]) => ms), sent.at(-1)[1]], [times, 5450]);
  });
}

test("near the deadline, a change goes at once, and a drag ten times a second", (context) => {
  const { plan, sent, pass } = planning(context, 3000);
  pass(1500, true);
  pass(1450);
  plan.change("last");
  assert.deepEqual(
    sent.map(([ms]) => ms),
    [1000, 1100, 1200, 1300, 1400, 1500, 2950],
  );
});

test("a player who is away takes their seat back with the first change", (context) => {
  const { sent, pass } = planning(context, 30_000, { waiting: [1] });
  pass(400, true);
  assert.deepEqual(sent, [[0, 0, false]]);
});

test("taking readiness back, hiding the page and leaving the match do not wait", (context) => {
  const { plan, sent, window, pass } = planning(context, null);
  plan.commit(1);
  plan.change(2);
  plan.change(3);
  window.dispatchEvent(new Event("pagehide"));
  window.dispatchEvent(new Event("visibilitychange"));
  plan.change(4);
  plan.close();
  pass(5000);
  assert.deepEqual(
    sent,
    [1, 2, 3, 4].map((orders) => [0, orders, orders === 1]),
  );
});
