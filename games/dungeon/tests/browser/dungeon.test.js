import assert from "node:assert/strict";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import { button, codeOf, seatIn, sees } from "../../../../tests/browser/harness/visitor.js";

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
  await button(page, "Craft dagger").click();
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
