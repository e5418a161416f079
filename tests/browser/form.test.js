// The form for a new match.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { scenario } from "./harness/scenario.js";
import { ROOT } from "./harness/server.js";
import { button, reachTurn, sees } from "./harness/visitor.js";

const offered = (page, label) => page.getByLabel(label).locator("option").allInnerTexts();

async function choose(page, label, text, encoding) {
  const file = { name: "mine.toml", mimeType: "text/plain", buffer: Buffer.from(text, encoding) };
  await page.getByLabel(`${label} file`).setInputFiles(file);
}

scenario("a match starts on a track file, once its faults are mended", async (server, open) => {
  const page = await open();
  await page.getByLabel("Mode").selectOption("Arena");
  await page.getByLabel("Track").selectOption("From a file…");
  for (const [text, cause] of [
    ["[field\nsize = 70", /Cannot read mine.toml.*line 1/],
    ["[field]\nsize = 9", "track.field.size: must be from 60 to 4000, not 9"],
    ["#".repeat(200_000), /Cannot read mine.toml.*128 KiB/],
  ]) {
    await choose(page, "Track", text);
    await page.getByRole("alert").getByText(cause).waitFor();
    assert.ok(await button(page, "Create").isDisabled());
  }
  await choose(page, "Track", "\ufeffName = 'Pit'\r\n\r\n[Field]\r\nsize = 70\r\n", "utf16le");
  await button(page, "Create").click();
  await button(page, /^Start.*bots/).click();
  await reachTurn(page, 1);
  await sees(page, /^Pit · /);
});

scenario(
  "a match starts on a level file, with only as many seats as it has heroes",
  async (server, open) => {
    const page = await open();
    const tutorial = await readFile(join(ROOT, "games/raid/levels/tutorial.toml"), "utf8");
    await page.getByLabel("Game").selectOption("Raid");
    await page.getByLabel("Level").selectOption("From a file…");
    await choose(
      page,
      "Level",
      tutorial.replace(/.*(cleric|mage)".*\n/g, "").replace("Training", "Own"),
    );
    await page.getByLabel("Players").getByText("3").waitFor({ state: "detached" });
    assert.deepEqual(await offered(page, "Players"), ["0", "1", "2"]);
    await page.getByLabel("Players").selectOption("1");
    await button(page, "Create").click();
    await sees(page, "The Own Golem");
  },
);

scenario("a locked dungeon is not offered", async (server, open) => {
  const page = await open();
  await page.getByLabel("Game").selectOption("Dungeon");
  const places = page.locator("label", { hasText: /^Dungeon/ }).locator("option");
  await places.first().waitFor({ state: "attached" });
  await places.nth(1).waitFor({ state: "detached" });
  assert.equal(await places.count(), 1);
});
