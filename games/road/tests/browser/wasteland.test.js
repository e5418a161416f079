import assert from "node:assert/strict";
import { audit, isInSight } from "../../../../tests/browser/harness/audit.js";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import {
  LAPTOP,
  PHONE,
  answer,
  button,
  clientOf,
  codeOf,
  link,
  reachTurn,
  resign,
  seatIn,
  sees,
} from "../../../../tests/browser/harness/visitor.js";

const gangOf = async (page) => (await clientOf(page)).call("GET", "games/road/home");

async function buyABuggy(page) {
  await button(page, "Buy a car").click();
  await button(page, "Buy, $3,100").dblclick();
  await answer(page, "Buy");
  await button(page, /^Sell, /).waitFor();
}

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE })) {
  scenario(
    `a gang trades and builds on a ${name}, and a reload keeps its tab`,
    async (server, open) => {
      const page = await open(`${server.url}/?home=road`, device);
      await button(page, "Scout alone").waitFor();
      const faults = await audit(page, "town");
      await buyABuggy(page);
      const tyres = page.getByLabel("Tyres");
      await tyres.selectOption({ index: 1 });
      assert.match(await page.locator(".considered").innerText(), /grip/i);
      assert.equal((await gangOf(page)).money, 900, "looking costs nothing");
      for (const tab of ["Garage", "Map", "Crew", "Market"]) {
        await button(page, tab).click();
        await page.getByRole("button", { name: tab, pressed: true }).waitFor();
        faults.push(...(await audit(page, tab.toLowerCase())));
      }
      assert.deepEqual(faults, []);
      await page.reload();
      await button(page, /^Buy, /)
        .first()
        .click();
      const [, price] = (await answer(page, "Buy")).match(/You pay \$(\d+)/);
      await sees(page, "It carries 1 water");
      assert.equal((await gangOf(page)).money, 900 - price);
    },
  );
}

scenario("a test drive has the part that is not yet paid for", async (server, open) => {
  const page = await open(`${server.url}/?home=road`);
  await buyABuggy(page);
  await page.getByLabel("Tyres").selectOption({ index: 1 });
  await button(page.locator(".considered"), "Test on dirt").click();
  await reachTurn(page, 1);
  await resign(page);
  await link(page, "Wasteland").waitFor();
  assert.match(JSON.stringify(await server.replay(codeOf(page))), /off_road_tyres/);
  const { money, cars } = await gangOf(page);
  assert.deepEqual([money, cars[0].build], [900, undefined]);
});

scenario("a squad that is forming is listed, and a stranger joins it", async (server, open) => {
  const leader = await open(`${server.url}/?home=road`);
  await buyABuggy(leader);
  await button(leader, "Town").click();
  await button(leader, "Form a squad").click();
  assert.match(await answer(leader, "Form a squad"), /left behind is lost/);
  await button(leader, "Leave").waitFor();
  const stranger = await open(`${server.url}/?home=road`);
  await link(stranger, "Join").click();
  await button(stranger, "Take a seat").click();
  await button(stranger, "Leave").waitFor();
  await button(leader, "Start as we are").click();
  for (const page of [leader, stranger]) await reachTurn(page, 1);
  assert.deepEqual(await audit(stranger, "scout"), []);
});

scenario(
  "a win shows the shares, outlasts a reload, and leads to another fight",
  async (server, open) => {
    const options = { mode: "scout", bot_level: "hard" };
    const page = await seatIn(server, open, {
      game: "road",
      seats: 4,
      bots: 3,
      seed: "tour",
      options,
    });
    let turn = 1;
    for (; ; turn++) {
      await page
        .getByRole("heading", { level: 1 })
        .filter({ hasText: new RegExp(`turn ${turn}\\b`) })
        .waitFor();
      await button(page, /^(Go|Push on.*)$/)
        .first()
        .waitFor();
      if (await button(page, /^Push on/).isVisible()) break;
      await page.keyboard.press("v");
      await page.keyboard.press("Enter");
    }
    await page.reload();
    await sees(page, "Fight 1 of 3 is won");
    await sees(page, /#1 drew \d+% of the pirates/);
    await page.setViewportSize(PHONE.viewport);
    assert.deepEqual(await audit(page, "choice"), []);
    assert.ok(await isInSight(button(page, /^Push on/)));
    await page.setViewportSize(LAPTOP.viewport);
    await page.keyboard.press("p");
    await reachTurn(page, turn + 1);
    await sees(page, /fight 2/i);
    assert.deepEqual(await audit(page, "second fight"), []);
    await resign(page);
    await link(page, "Replay").click();
    await button(page, "Pause").waitFor();
    for (const key of ["End", "Home", "End"]) await page.keyboard.press(key);
    assert.deepEqual(await audit(page, "scout replay"), []);
  },
);
