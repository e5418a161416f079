import assert from "node:assert/strict";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import {
  PHONE,
  button,
  codeOf,
  reachTurn,
  seatIn,
  sees,
  takeSeat,
} from "../../../../tests/browser/harness/visitor.js";

const slider = (page, name) => page.getByRole("slider", { name });

/** What a seat's first car was told, in each turn that changed anything. */
async function ordersOf(server, code, seat) {
  const turns = (await server.replay(code)).filter((line) => line.type === "turn");
  return turns.flatMap(
    ({ orders }) => orders.find((each) => each.seat === seat)?.orders?.vehicles?.[0] ?? [],
  );
}

scenario("a browser races a terminal, from the link that it printed", async (server, open) => {
  const terminal = server.terminal("--name Tess new road --max-turns 3");
  const page = await open(await terminal.shows(/http:\S+\/m\/\w{6}/));
  await takeSeat(page, "Bea");
  await reachTurn(page, 1);
  await terminal.shows(/Bea/);
  terminal.type("\x1b[A");
  await page.keyboard.press("g");
  for (const turn of [1, 2, 3]) {
    await reachTurn(page, turn);
    assert.match(await page.title(), /^● Your turn/);
    await page.keyboard.press("Enter");
    await sees(page, "Ready. Waiting for Tess.");
    await page.waitForFunction(() => !document.title.includes("Your turn"));
    await terminal.shows(new RegExp(`turn ${turn}\\b[^]*Enter go`));
    terminal.type("\r");
  }
  await page.getByRole("row", { name: "1st #2 Bea" }).waitFor();
  await terminal.shows(/1st +#2 Bea/);
  const throttle = async (seat) => (await ordersOf(server, codeOf(page), seat)).at(-1).throttle;
  assert.deepEqual([await throttle(0), await throttle(1)], [0.25, 1]);
});

scenario("a crash in mid-turn and a reload lose no orders", async (server, open) => {
  const page = await seatIn(server, open, {
    game: "road",
    seats: 2,
    bots: 1,
    options: { max_turns: 2 },
  });
  await reachTurn(page, 1);
  await page.keyboard.press("g");
  await server.crash();
  await sees(page, "Connection lost");
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await sees(page, "Sending your orders");
  await server.run();
  await reachTurn(page, 2);
  assert.equal(await page.getByText("Connection lost").count(), 0);

  const accepted = page.receives((message) => message.type === "accepted");
  await page.keyboard.press("b");
  await accepted;
  await page.reload();
  await reachTurn(page, 2);
  assert.equal(await slider(page, "Pedal").getAttribute("aria-valuetext"), "Brake 100");
  await page.keyboard.press("Enter");
  await button(page, "Rematch").waitFor();
  await page.reload();
  await button(page, "Rematch").waitFor();
  const orders = await ordersOf(server, codeOf(page), 0);
  assert.deepEqual(
    orders.map(({ steer, throttle }) => [steer, throttle]),
    [
      [0.1, 1],
      [0.1, -1],
    ],
  );
});

scenario("a phone drives by touch", async (server, open) => {
  const page = await open(server.url, PHONE);
  await button(page, "Race bots").tap();
  await reachTurn(page, 1);
  await slider(page, "Pedal").tap({ position: { x: 20, y: 2 } });
  const { x, y } = await slider(page, "Wheel").boundingBox();
  const screen = await page.context().newCDPSession(page);
  const touch = (type, ...xs) =>
    screen.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: xs.map((x) => ({ x, y: y + 40 })),
    });
  await touch("touchStart", x + 70);
  await touch("touchMove", x + 5);
  await touch("touchEnd");
  await sees(page, "Left 50");
  await button(page, "Go").tap();
  await reachTurn(page, 2);
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    PHONE.viewport.width,
  );
  await button(page, "Resign").tap();
  await button(page, "Rematch").waitFor();
  const [{ steer, throttle }] = await ordersOf(server, codeOf(page), 0);
  assert.deepEqual([steer, throttle], [-0.5, 1]);
});

scenario("a click on a rival aims the guns at it", async (server, open) => {
  const page = await seatIn(server, open, {
    game: "road",
    seats: 2,
    bots: 1,
    seed: "duel",
    options: { mode: "arena", max_turns: 1 },
  });
  await reachTurn(page, 1);
  const place = await page.evaluate(
    () =>
      new Promise((found) => {
        CanvasRenderingContext2D.prototype.fillText = (text, x, y) =>
          text.includes("#2") && found({ x, y });
        dispatchEvent(new Event("change"));
      }),
  );
  await page.getByRole("img", { name: "The track" }).click({ position: place });
  await button(page, /#2 (\d+%|out of|not yet)/)
    .first()
    .waitFor();
  await sees(page, /driver · ♥/);
  await page.keyboard.press("Enter");
  await button(page, "Rematch").waitFor();
  const [{ guns }] = await ordersOf(server, codeOf(page), 0);
  assert.deepEqual(new Set(guns.map((gun) => gun.target)), new Set([1]));
});

scenario("a player takes over from a stand-in, in a private match", async (server, open) => {
  const request = { game: "road", seats: 2, turn_ms: 1500, private: true };
  const page = await seatIn(server, open, request);
  await button(page, "Leave").waitFor();
  const rival = await open(page.url());
  await takeSeat(rival, "Bo");
  await button(page, "Take over").click();
  await page.receives(({ type, away }) => type === "prompt" && String(away) === "1");
});

scenario("a racer whose rival resigns is listed as the winner", async (server, open) => {
  const page = await seatIn(server, open, { game: "road", seats: 2 });
  await button(page, "Leave").waitFor();
  const rival = await open(page.url());
  await takeSeat(rival, "Bo");
  await button(rival, "Resign").click();
  await page.getByRole("row", { name: "1st #1 Ann won" }).waitFor();
});
