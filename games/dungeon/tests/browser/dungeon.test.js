import assert from "node:assert/strict";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import {
  answer,
  button,
  codeOf,
  link,
  seatIn,
  sees,
  takeSeat,
} from "../../../../tests/browser/harness/visitor.js";

const skirmish = {
  party: [{ name: "Hero", hp: 500, str: 10, dex: 20 }],
  enemies: [
    { name: "Rat", hp: 1, str: 1, dex: 3 },
    { name: "Bat", hp: 1, str: 1, dex: 6 },
  ],
};

for (const options of [
  { initiative: "meter" },
  { initiative: "turnpoints" },
  { initiative: "atb", clock: "active" },
]) {
  scenario(
    `a battle is fought under ${Object.values(options).join(", ")}`,
    async (server, open) => {
      const page = await seatIn(server, open, {
        game: "dungeon",
        seats: 1,
        options: { ...options, skirmish },
      });
      await button(page, "Attack").click();
      const next = await page
        .getByRole("list", { name: "Who acts next" })
        .getByRole("listitem")
        .allInnerTexts();
      assert.ok(next.length >= 8 && next.includes("Bat"), String(next));
      await sees(page, "It takes 4 dex to outspeed it");
      await button(page, "Back").click();
      await button(page, "Attack").click();
      await page.getByRole("group", { name: "Menu" }).getByRole("button", { name: /^Bat/ }).click();

      await button(page, /^Bat.*down/).waitFor();
      await button(page, "Attack").waitFor();
      await page.keyboard.press("Enter");
      await page.keyboard.press("Enter");
      await button(page, "Rematch").waitFor();
      const lines = await server.replay(codeOf(page));
      const hits = lines
        .flatMap((line) => line.events ?? [])
        .filter((event) => event.damage && event.target !== 0);
      assert.deepEqual(
        [hits.map((hit) => hit.target), lines.at(-1).outcome.reason],
        [[2, 1], "victory"],
      );
    },
  );
}

scenario("the town crafts a weapon, equips it and sets out", async (server, open) => {
  const page = await open(`${server.url}/?home=dungeon`);
  await button(page, "Workshop").click();
  await button(page, "Craft dagger").dblclick();
  await answer(page, "Craft");
  await sees(page, "1 spare");
  await button(page, "Party").click();
  await Promise.all([
    page.waitForResponse((answer) => answer.request().method() === "POST"),
    page.getByLabel("Weapon").selectOption({ index: 1 }),
  ]);
  await page.reload();
  assert.match(await page.getByLabel("Weapon").locator(":checked").innerText(), /^Dagger/);
  await button(page, "Gate").click();
  await button(page, "Set out").click();
  await button(page, "Leave").click();
  await answer(page, "Leave");
  await page.getByRole("link", { name: "Town" }).click();
  await sees(page, "The last trip");
});

scenario(
  "on a clock, an action given while the server is down is played once",
  async (server, open) => {
    const options = { initiative: "atb", clock: "active", skirmish };
    const page = await seatIn(server, open, { game: "dungeon", seats: 1, options });
    await button(page, "Attack").click();
    await server.crash();
    await sees(page, "Connection lost");
    await page.getByRole("group", { name: "Menu" }).getByRole("button", { name: /^Bat/ }).click();
    await server.run();
    await sees(page, /Bat -\d+, falls/);
    await button(page, "Attack").waitFor();
    const events = (await server.replay(codeOf(page))).flatMap((line) => line.events ?? []);
    assert.equal(events.filter((event) => event.actor === 0).length, 1);
  },
);

scenario(
  "a trip is reached and left by keyboard, with the focus on the menu's cursor",
  async (server, open) => {
    const page = await open();
    async function press(target) {
      await target.waitFor();
      while (!(await target.evaluate((each) => each === document.activeElement)))
        await page.keyboard.press("Tab");
      await page.keyboard.press("Enter");
    }
    await press(link(page, "Town"));
    await press(button(page, "Set out"));
    await button(page, "Explore").waitFor();
    await page.keyboard.press("ArrowUp");
    await page.waitForFunction(() => document.activeElement.innerText.startsWith("Leave"));
    await page.keyboard.press("Enter");
    await press(button(page.getByRole("dialog"), "Leave"));
    await page.getByRole("log").getByText("The party goes home.").waitFor();
    await press(link(page, "Replay"));
    await page.getByLabel("Timeline").waitFor();
  },
);

scenario(
  "each player of a trip is shown their own loot, and a spectator all of it by name",
  async (server, open) => {
    const ann = await seatIn(server, open, { game: "dungeon", seats: 2, turn_ms: 600_000 });
    await button(ann, "Leave").waitFor();
    const bo = await open(ann.url());
    await takeSeat(bo, "Bo");
    for (const page of [ann, bo]) {
      await sees(page, "Your loot: ");
      await button(page, "Leave").click();
      await answer(page, "Leave");
    }
    await sees(bo, "You brought no loot home.");
    const address = `${server.url}/m/${codeOf(bo)}?turn=1`;
    await bo.goto(address);
    await sees(bo, "Your loot: ");
    await sees(await open(address), /^Ann: .* · Bo: /);
  },
);
