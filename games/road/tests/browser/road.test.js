import assert from "node:assert/strict";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import {
  PHONE,
  answer,
  button,
  clientOf,
  link,
  resign,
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
  await touch("touchMove", 10);
  await touch("touchEnd");
  await sees(page, "Left 100");
  await button(page, "Go").tap();
  await reachTurn(page, 2);
  assert.equal(
    await page.evaluate(() => document.documentElement.scrollWidth),
    PHONE.viewport.width,
  );
  await resign(page);
  await button(page, "Rematch").waitFor();
  const [{ steer, throttle }] = await ordersOf(server, codeOf(page), 0);
  assert.deepEqual([steer, throttle], [-1, 1]);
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
  await resign(rival);
  await page.getByRole("row", { name: "1st #1 Ann won" }).waitFor();
});

scenario("a first race teaches in steps, and an invitation does not", async (server, open) => {
  const page = await open();
  await button(page, "Learn to drive").click();
  for (const [step, key] of ["ArrowUp", "ArrowLeft", "Enter"].entries()) {
    await sees(page, `${step + 1} of 4.`);
    await page.keyboard.press(key);
  }
  await button(page, "Got it").click();
  await page.reload();
  const invited = await seatIn(server, open, { game: "road", seats: 2, bots: 1 });
  await Promise.all([reachTurn(page, 2), reachTurn(invited, 1)]);
  for (const each of [page, invited]) assert.equal(await each.getByLabel("Lesson").count(), 0);
});

scenario("every turn plays for a player who is out, until they skip", async (server, open) => {
  const options = { mode: "deathrace", max_turns: 40 };
  const page = await seatIn(server, open, {
    game: "road",
    seats: 4,
    bots: 3,
    seed: "wreck",
    options,
  });
  await reachTurn(page, 1);
  // Orders come from elsewhere, as fast as the server takes them, while the page's clock stands still.
  await page.clock.install();
  await page.addInitScript(() => {
    window.WebSocket = class extends WebSocket {
      onTurn = this.addEventListener("message", async ({ data }) => {
        const text = typeof data === "string" ? data : new TextDecoder().decode(data);
        const [, turn] = text.match(/^{"type":"prompt","turn":(\d+)/) ?? [];
        const orders = { vehicles: [{ id: 0, steer: 0, throttle: 1 }] };
        if (turn && window.isRushing)
          this.send(JSON.stringify({ type: "orders", turn: Number(turn), orders }));
      });
    };
  });
  await page.reload();
  await reachTurn(page, 1);
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 1000);
  await page.evaluate(() => (window.isRushing = true));
  const over = page.receives((message) => message.type === "over");
  await page.keyboard.press("Enter");
  await over;
  for (const turn of [1, 2, 3]) {
    await page.clock.runFor(turn === 1 ? 500 : 1000);
    assert.match(
      await page.getByRole("heading", { level: 1 }).innerText(),
      new RegExp(`turn ${turn}\\b`),
    );
  }
  await page.clock.resume();
  await button(page, "Skip to the result").click();
  await button(page, "Rematch").waitFor();

  const wholeLog = async () => {
    await page.getByText("Log", { exact: true }).click();
    const log = page.getByRole("group", { name: "The whole log" });
    await log.getByRole("heading", { name: `Turn ${first.turn}`, exact: true }).waitFor();
    return log.innerText();
  };
  const turns = await server.replay(codeOf(page));
  const first = turns.find(({ log = [] }) => log.some((each) => !each.detail));
  assert.ok(first.turn < turns.length - 12, "the log must reach further back than a reload does");
  const before = await wholeLog();
  await page.reload();
  await button(page, "Rematch").waitFor();
  assert.equal(await wholeLog(), before);
});

scenario(
  "the garage charges what it asks, and a bought car is the next match's",
  async (server, open) => {
    const page = await open(`${server.url}/?home=road`);
    const money = async () => (await (await clientOf(page)).call("GET", "games/road/home")).money;
    await button(page, "Garage").click();
    await button(page, "Buy, $3,100").dblclick();
    await answer(page, "Buy");
    const mount = page.getByLabel("Cage gun");
    await mount.focus();
    for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    assert.equal(await money(), 900);
    await button(page, /^Fit, /).click();
    const [, verb, price] = (await answer(page, "Fit")).match(/You (pay|get) \$(\d+)/);
    await button(page, /^Fit, /).waitFor({ state: "detached" });
    assert.equal(await money(), 900 + (verb === "pay" ? -price : +price));

    await page.goto(server.url);
    await button(page, "Create").click();
    await button(page, "Leave").waitFor();
    assert.equal(await page.getByLabel("Car").locator(":checked").innerText(), "Your buggy 1");
    await button(page, /^Start.*bots/).click();
    await resign(page);
    await sees(page, "There was no prize.");
    await link(page, "Wasteland").click();
    await button(page, "Garage").click();
    await button(page, /^Sell, /).click();
    await answer(page, "Sell");
    await sees(page, "You can always play in a stock car");
    await page.goBack();
    await button(page, "Rematch").click();
    await button(page, "Take a seat").click();
    await reachTurn(page, 1);
  },
);

scenario(
  "Enter and Space keep their meanings wherever the focus has been",
  async (server, open) => {
    const page = await seatIn(server, open, { game: "road", seats: 2, bots: 1 });
    await reachTurn(page, 1);
    await button(page, "Go").focus();
    await page.keyboard.press("Space");
    await page.getByRole("button", { name: "Handbrake", pressed: true }).waitFor();
    await page.locator("summary", { hasText: "Keys" }).focus();
    await page.keyboard.press("Enter");
    await page.keyboard.press("Escape");
    await page.waitForFunction(() => document.activeElement.matches("main"));
    await page.keyboard.press("Enter");
    await reachTurn(page, 2);
    await resign(page);
    await button(page, "Rematch").waitFor();
    assert.equal((await ordersOf(server, codeOf(page), 0))[0].handbrake, true);
  },
);

scenario("with two cars each, the heading and the table give one place", async (server, open) => {
  const options = { mode: "arena", vehicles: 2, max_turns: 3 };
  const page = await seatIn(server, open, {
    game: "road",
    seats: 3,
    bots: 2,
    seed: "tour",
    options,
  });
  for (const turn of [1, 2, 3]) {
    await reachTurn(page, turn);
    await page.keyboard.press("Enter");
  }
  const [place] = (await page.getByRole("heading", { name: /^You came/ }).innerText()).match(
    /\d\w+/,
  );
  assert.equal(await page.getByRole("row", { name: new RegExp(`^${place} #\\d Ann`) }).count(), 2);
});
