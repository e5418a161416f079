// The tutorial's game, served from a folder and in the development mode.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { audit } from "./harness/audit.js";
import { scenario } from "./harness/scenario.js";
import { ROOT } from "./harness/server.js";
import { button, sees } from "./harness/visitor.js";

const EXAMPLE = join(ROOT, "examples/scripts");
const folder = mkdtempSync(join(tmpdir(), "turnpike-scripts-"));
cpSync(EXAMPLE, folder, { recursive: true });
after(() => rmSync(folder, { recursive: true }));

const original = (file) => readFileSync(join(EXAMPLE, file), "utf8");
const save = (file, from, to) =>
  writeFileSync(join(folder, file), original(file).replace(from, to));

test("the tutorial shows the example's own code", () => {
  const tutorial = readFileSync(join(ROOT, "docs/developers/tutorial.md"), "utf8");
  const blocks = [...tutorial.matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);
  const [rules, screen] = ["bids.js", "bids/game.js"].map(original);
  const lines = (text) =>
    text
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean)
      .sort();
  assert.deepEqual(lines(blocks.join("")), lines(rules + screen));
});

scenario(
  "a script is played to its end on its own screen",
  async (server, open) => {
    const page = await open();
    await button(page, "Play against bots").first().click();
    for (let round = 1; round <= 6; round++) {
      await button(page, "Bid 2").click();
      await sees(page, `${12 - 2 * round} coins`);
      await page
        .getByText("The bids for")
        .nth(round - 1)
        .waitFor();
      if (round === 1) assert.deepEqual(await audit(page, "bids"), []);
    }
    await sees(page, "All sold");
    const { link } = await (
      await server.guest()
    ).call("POST", "matches", { game: "bids", seats: 2 });
    await (await open(link)).getByRole("heading", { name: "Bids", exact: true }).waitFor();
  },
  ["turnpike-server", "--games", EXAMPLE],
);

scenario(
  "saving a script replays the open match under it, and its errors show in the page",
  async (server, open) => {
    const page = await open(`${server.url}/dev`, { viewport: { width: 1800, height: 1000 } });
    const seats = [0, 1].map((seat) => page.frameLocator(`iframe[title="Seat ${seat}"]`));
    const alert = (text) => page.getByRole("alert").filter({ hasText: text }).first().waitFor();
    for (const [index, bid] of [3, 5].entries()) {
      for (const seat of seats) await button(seat, `Bid ${bid}`).click();
      await sees(page, `After turn ${index + 1}, live`);
      for (const seat of seats) await sees(seat, `${[9, 4][index]} coins`);
    }

    save("bids.js", "fill(12)", "fill(20)");
    await sees(seats[0], "12 coins");
    await sees(page, "After turn 2, live");
    save("bids.js", "status(", "status((");
    await alert(/bids\.js does not load: SyntaxError.*bids\.js:\d+/);
    save(
      "bids.js",
      "state.coins[seat] -= bid;",
      "console.log('paying', bid); state.coins[seat] -= bid > 4 ? oops : bid;",
    );
    await alert(/stopped before turn 2.*oops is not defined.*bids\.js:\d+/);
    await sees(page, "After turn 1, live");
    await page.getByText("What the script has logged").click();
    await sees(page, "paying 3");
    await audit(page, "dev-script");
    save("bids.js", "fill(12)", "fill(30)");
    await sees(seats[1], "22 coins");
    assert.equal(await page.getByRole("alert").filter({ hasText: "bids.js" }).count(), 0);

    save("bids/game.js", "The prize is worth", "Up for sale:");
    await sees(seats[0], "Up for sale:");
    save("bids/game.js", "nameOf, ", "nameOff, ");
    await alert(/The screen failed: SyntaxError.*nameOff/);
  },
  ["turnpike-server", "dev", folder],
);
