// When turnpike.js sends a submission again, against a socket that the test controls.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "../../server/core/web/turnpike.js";

const orders = (turn, name) => ({ type: "orders", turn, orders: name });

function connect(context, hear = () => {}) {
  let [socket, sent] = [undefined, []];
  globalThis.WebSocket = function () {
    return (socket = { send: (text) => sent.push(JSON.parse(text)), close() {} });
  };
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const connection = new Client("http://127.0.0.1").follow("CODE", { hear });
  const receive = (message) => socket.onmessage({ data: JSON.stringify(message) });
  const welcome = () => receive({ type: "welcome", match: { status: "running" } });
  /** Returns what was sent in answer. */
  function prompt(turn) {
    sent = [];
    receive({ type: "prompt", turn, ms_left: null });
    return sent;
  }
  function reconnect(meanwhile) {
    socket.onclose({ code: 1012 });
    meanwhile?.();
    context.mock.timers.tick(2000);
    welcome();
  }
  welcome();
  prompt(1);
  return { connection, receive, prompt, reconnect };
}

test("after a lost socket, the last orders and a resignation are sent again", (context) => {
  const { connection, prompt, reconnect, receive } = connect(context);
  const replaced = connection.submit(orders(1, "a"));
  const resignation = connection.submit({ type: "resign" });
  connection.send(orders(1, "only once"));
  let last;
  reconnect(() => (last = connection.submit(orders(1, "b"))));
  assert.deepEqual(prompt(2), [
    { type: "resign", id: resignation },
    { ...orders(1, "b"), id: last },
  ]);
  assert.deepEqual(
    [replaced, last].map((id) => connection.isPending(id)),
    [false, true],
  );
  assert.deepEqual(prompt(3), []);
  receive({ type: "accepted", id: resignation });
  receive({ type: "error", code: "stale_turn", id: last });
  reconnect();
  assert.deepEqual(prompt(3), []);
});

test("orders that add are all kept, and `unavailable` repeats only its own", (context) => {
  const { connection, prompt, reconnect, receive } = connect(context);
  const ids = ["a", "b"].map((name) => connection.submit(orders(1, name), { adds: true }));
  receive({ type: "error", code: "unavailable", id: ids[1] });
  assert.deepEqual(prompt(2), [{ ...orders(1, "b"), id: ids[1] }]);
  reconnect();
  assert.deepEqual(
    prompt(3).map(({ id }) => id),
    ids,
  );
});

test("unanswered orders are sent again when a match resumes on the same socket", (context) => {
  const { connection, prompt, receive } = connect(context);
  receive({ type: "error", code: "unavailable" });
  connection.submit(orders(1, "a"));
  receive({ type: "match" });
  assert.equal(prompt(2).length, 1);
  assert.equal(prompt(2).length, 1);
  receive({ type: "over" });
  assert.equal(connection.isPending(1), false);
});

test("a listener that answers every prompt sends no stale orders", (context) => {
  let answers = false;
  const { connection, prompt, reconnect } = connect(context, ({ type, turn }) => {
    if (answers && type === "prompt") connection.submit(orders(turn, "new"));
  });
  connection.submit(orders(1, "old"));
  answers = true;
  reconnect();
  assert.deepEqual(
    prompt(1).map((sent) => sent.orders),
    ["new"],
  );
});
