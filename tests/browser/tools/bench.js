// Measures the page: its frame rate with 40 cars and on hills, and its ghost over a slow link.

import { setTimeout as sleep } from "node:timers/promises";
import { relayTo } from "../harness/relay.js";
import { Server } from "../harness/server.js";
import { button, launch, reachTurn, seatIn, visit } from "../harness/visitor.js";

const [ROUND_TRIP_MS, FRAME_MS_MAX] = [150, 8];
const VIEWS = ["behind the last car", "whole track"];
/** Each track with hills must have this share of its level twin's frame rate. */
const RATE_ON_HILLS_MIN = 0.7;
const LEVEL_TWINS = { ridge: "dirt", speedway: "oval", dunes: "quarry" };
const MATCHES = [
  ...["race", "deathrace"].map((mode) => ({ cars: 40, mode, track: "oval" })),
  ...["oval", "speedway", "dirt", "ridge"].map((track) => ({ cars: 8, mode: "race", track })),
  ...["quarry", "dunes"].map((track) => ({ cars: 8, mode: "arena", track })),
];
const [server, browser] = await Promise.all([Server.start(), launch()]);

/** Keeps a record of each frame: how long its script ran, and where it drew the ghost's label. */
function watchFrames() {
  const [request, { fillText }] = [requestAnimationFrame, CanvasRenderingContext2D.prototype];
  let ghost;
  addEventListener("pointermove", () => (window.movedAt = performance.now()), true);
  const { send } = WebSocket.prototype;
  const onAnswer = ({ data }) =>
    typeof data === "string" || (window.answeredAt = performance.now());
  WebSocket.prototype.send = function (text) {
    this.addEventListener("message", onAnswer);
    send.call(this, text);
  };
  window.recorded = [];
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
    if (text.includes("km/h")) ghost = [x, y];
    fillText.call(this, text, x, y);
  };
  window.requestAnimationFrame = (draw) =>
    request((at) => {
      const start = performance.now();
      draw(at);
      const wheel = document.querySelector(".wheel")?.ariaValueNow;
      window.recorded.push({ at, ms: performance.now() - start, ghost: String(ghost), wheel });
    });
}

async function record(page, action) {
  await page.evaluate(watchFrames);
  await action();
  return page.evaluate(() => window.recorded);
}

async function frameTimes({ cars, mode, track }, view) {
  const request = {
    game: "road",
    seats: cars,
    bots: cars,
    min_turn_ms: 0,
    seed: "bench",
    options: { mode, track, max_turns: 16 },
  };
  const page = await visit(
    browser,
    (await (await server.guest()).call("POST", "matches", request)).link,
  );
  const hasEnded = page.getByRole("link", { name: "Replay" }).or(page.getByLabel("Timeline"));
  await hasEnded.waitFor({ timeout: 120_000 });
  await page.goto(`${page.url()}?turn=2`);
  if (view === "whole track") await button(page, "Map").click();
  else await page.getByRole("list", { name: "Standings" }).getByRole("button").last().click();
  const tools = await page.context().newCDPSession(page);
  await tools.send("Performance.enable", { timeDomain: "threadTicks" });
  const frames = await record(page, async () => {
    await button(page, "Play").click();
    await page.waitForFunction(() => document.querySelector("output").value === "The end", null, {
      polling: 250,
    });
  });
  const { metrics } = await tools.send("Performance.getMetrics");
  const cpuMs =
    (1000 * metrics.find(({ name }) => name === "ScriptDuration").value) / frames.length;
  await page.close();
  const times = frames.map(({ ms }) => ms).sort((one, other) => one - other);
  const [median, p95] = [0.5, 0.95].map((share) =>
    Number(times[Math.floor(times.length * share)].toFixed(1)),
  );
  return {
    cars,
    mode,
    track,
    view,
    median,
    p95,
    "mean CPU": Number(cpuMs.toFixed(1)),
    "frames a second": Math.round((1000 * frames.length) / (frames.at(-1).at - frames[0].at)),
  };
}

async function ghostOverASlowLink() {
  const relay = await relayTo(server, ROUND_TRIP_MS);
  const open = (link) => visit(browser, link.replace(server.url, relay.url));
  const page = await seatIn(server, open, {
    game: "road",
    seats: 1,
    options: { mode: "practice" },
  });
  for (const turn of [1, 2, 3]) {
    await reachTurn(page, turn);
    await page.keyboard.press("g");
    await page.keyboard.press("Enter");
  }
  await reachTurn(page, 4);
  // The camera comes to rest, so that only the wheel moves the ghost.
  await sleep(3000);
  let refusals = 0;
  void page.receives(({ type }) => void (refusals += Number(type === "error")));
  const { x, y, width } = await page.getByRole("slider", { name: "Wheel" }).boundingBox();
  await page.mouse.move(x + width / 2, y + 40);
  await page.mouse.down();
  const frames = await record(page, async () => {
    for (let step = 0; step < 600; step++)
      await page.mouse.move(x + width / 2 + 110 * Math.sin(step / 20), y + 40);
  });
  const waits = [];
  for (let stop = 1; stop <= 20; stop++) {
    await page.mouse.move(x + width / 2 + 5 * stop, y + 40);
    await sleep(2 * ROUND_TRIP_MS + 100);
    waits.push(await page.evaluate(() => window.answeredAt - window.movedAt));
  }
  const pairs = frames
    .slice(1)
    .map((now, index) => [frames[index], now])
    .filter(([before, now]) => before.wheel !== now.wheel);
  const followed = pairs.filter(([before, now]) => before.ghost !== now.ghost);
  if (followed.length === 0) process.exitCode = 1;
  return {
    "frames in which the wheel moved": pairs.length,
    "and the ghost too": followed.length,
    refusals,
    "ms from a stop to the exact ghost, median": Math.round(waits.sort((a, b) => a - b)[10]),
    "and at worst": Math.round(waits.at(-1)),
  };
}

try {
  const rows = [];
  for (const match of MATCHES) {
    for (const view of VIEWS) rows.push(await frameTimes(match, view));
  }
  console.table(rows);
  const rate = (track, view) =>
    rows.find((row) => row.cars === 8 && row.track === track && row.view === view)[
      "frames a second"
    ];
  const isSlowOnHills = (view) =>
    Object.entries(LEVEL_TWINS).some(
      ([hilly, level]) => rate(hilly, view) < RATE_ON_HILLS_MIN * rate(level, view),
    );
  if (
    VIEWS.some(isSlowOnHills) ||
    rows.some((row) => row.cars === 40 && row.median >= FRAME_MS_MAX)
  )
    process.exitCode = 1;
  console.table(await ghostOverASlowLink());
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
