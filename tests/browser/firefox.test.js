// A short game of each kind in Firefox, which playwright-core cannot drive in Debian's build.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import puppeteer from "puppeteer-core";
import { Server } from "./harness/server.js";

const executablePath = process.env.FIREFOX ?? "/usr/bin/firefox-esr";
const browser = await puppeteer.launch({ browser: "firefox", executablePath, timeout: 90_000 });
after(() => browser.close());

function inFirefox(name, body) {
  test(`in Firefox, ${name}`, { timeout: 120_000 }, async (context) => {
    const [server, page, faults] = [await Server.start(), await browser.newPage(), []];
    context.after(() => page.close().then(() => server.stop()));
    // Firefox also reports a socket that the page closes while it is connecting.
    page.on("pageerror", ({ message }) => message.includes(" ws://") || faults.push(message));
    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(server.url);
    const sees = (text) =>
      page.waitForFunction((text) => document.body.innerText.includes(text), {}, text);
    const click = (label, within = "") =>
      page.locator(`::-p-xpath(${within}//*[self::button or self::a][text()='${label}'])`).click();
    await body({ server, page, sees, click });
    assert.deepEqual(faults, []);
  });
}

const codeOf = (page) => page.evaluate(() => location.pathname.split("/").at(-1));

inFirefox(
  "a race is driven, reloaded, resigned and replayed",
  async ({ server, page, sees, click }) => {
    await click("Learn to drive");
    await sees("1 of 4.");
    await page.keyboard.press("g");
    const { x, y } = await (await page.$("[aria-label=Wheel]")).clickablePoint();
    await page.mouse.move(x, y);
    await page.mouse.down();
    await page.mouse.move(x + 26, y, { steps: 4 });
    await page.mouse.up();
    await sees("Right 20");
    await click("Go");
    await sees("turn 2");
    await page.reload();
    await sees("Right 20");
    const colours = await page.$eval("canvas", (canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer)).size;
    });
    assert.ok(colours > 100, `${colours} colours`);
    await click("Resign");
    await click("Resign", "//dialog");
    await click("Replay");
    await sees("The end");
    const [, { orders }] = await server.replay(await codeOf(page));
    const [{ steer, throttle }] = orders[0].orders.vehicles;
    assert.deepEqual([steer, throttle], [0.2, 1]);
  },
);

inFirefox("the tutorial of raid is won by keyboard", async ({ page, sees, click }) => {
  await click("Play the tutorial");
  for (let round = 1; round <= 4; round++) {
    await sees(`round ${round} of`);
    await sees("End movement");
    await page.keyboard.press("h");
    await sees("lead to a win in round 4");
    await page.keyboard.press("Enter");
  }
  await sees("The level is on your record, as won in round 4.");
});

inFirefox("a town crafts, and its party sets out and comes home", async ({ page, sees, click }) => {
  await click("Town");
  await click("Workshop");
  await page.locator("[aria-label='Craft dagger']").click();
  await click("Craft", "//dialog");
  await sees("1 spare");
  await click("Gate");
  await click("Set out");
  await click("Leave");
  await click("Leave", "//dialog");
  await sees("You brought no loot home.");
});
