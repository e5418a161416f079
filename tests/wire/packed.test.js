// turnpike.js reads packed messages as the Rust client does, and survives any bytes.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { Client, Failure, unpack } from "../../server/core/web/turnpike.js";

const cases = JSON.parse(
  await readFile(new URL("../../protocol/tests/packed.json", import.meta.url)),
);
const whole = cases.filter((each) => !each.damage).map((each) => Uint8Array.from(each.bytes));
const damaged = (why) => ({ code: "bad_message", message: `A packed message is damaged: ${why}.` });

test("each listed message gives its value or its error", () => {
  for (const { bytes, value, damage } of cases) {
    const read = () => unpack(Uint8Array.from(bytes));
    if (damage) assert.throws(read, damaged(damage));
    else assert.deepEqual(read(), value);
  }
  assert.throws(() => unpack(new Uint8Array(2 ** 24 + 1).fill(255)), damaged("it is over 16 MiB"));
});

test("a message that is cut short is refused", () => {
  for (const bytes of whole)
    bytes.forEach((_, length) => assert.throws(() => unpack(bytes.subarray(0, length)), Failure));
});

test("changed bytes give a failure, or a value of a bounded size", () => {
  let [seed, refused] = [1, 0];
  const below = (bound) => (seed = (seed * 48271) % 2147483647) % bound;
  for (let round = 0; round < 20_000; round++) {
    const bytes = whole[below(whole.length)].slice();
    for (let left = below(3); left >= 0; left--) bytes[below(bytes.length)] = below(256);
    let value;
    try {
      value = unpack(bytes);
    } catch (error) {
      assert.ok(error instanceof Failure, `${bytes}: ${error}`);
      refused++;
    }
    assert.ok(JSON.stringify(value ?? 0).length <= 25 * bytes.length, String(bytes));
  }
  assert.ok(refused > 0 && refused < 20_000);
});

test("after damage, the listener is told, and a new socket asks for the lost turn as JSON", (context) => {
  const [heard, hellos] = [[], []];
  let socket;
  globalThis.WebSocket = function () {
    return (socket = { send: (text) => hellos.push(JSON.parse(text)), close() {} });
  };
  context.mock.timers.enable({ apis: ["setTimeout"] });
  new Client("http://127.0.0.1").follow("CODE", { hear: (each) => heard.push(each), after: 3 });
  socket.onopen();
  socket.onmessage({ data: Uint8Array.of(255, 8, 49).buffer });
  context.mock.timers.tick(2000);
  socket.onopen();
  assert.deepEqual(heard, [{ type: "error", ...damaged("it is cut short") }]);
  const hello = (packed) => ({ type: "hello", after: 3, packed });
  assert.deepEqual(hellos, [hello(true), hello(false)]);
});
