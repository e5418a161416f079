import assert from "node:assert/strict";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { scenario } from "./harness/scenario.js";
import { ROOT } from "./harness/server.js";
import { button, sees } from "./harness/visitor.js";

async function drop(page, text) {
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "replay.jsonl"));
    return transfer;
  }, text);
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

scenario("a replay is scrubbed, stepped, linked to and saved", async (server, open) => {
  const request = {
    game: "road",
    seats: 4,
    bots: 4,
    min_turn_ms: 0,
    seed: "replay",
    options: { mode: "deathrace", laps: 1, max_turns: 20 },
  };
  const { link } = await (await server.guest()).call("POST", "matches", request);
  const page = await open(link);
  await page.getByRole("link", { name: "Replay" }).or(page.getByLabel("Timeline")).waitFor();
  await page.goto(`${link}?turn=3`);
  await sees(page, "Turn 3 of 20");
  const picture = () =>
    page.getByRole("img", { name: "The track" }).evaluate((canvas) => canvas.toDataURL());
  const early = await picture();

  const { width } = await page.getByLabel("Timeline").boundingBox();
  await page.getByLabel("Timeline").click({ position: { x: width * 0.525, y: 10 } });
  await sees(page, "Turn 11 of 20");
  assert.notEqual(await picture(), early);
  await page.keyboard.press("ArrowRight");
  await page.waitForURL(`${link}?turn=12`);
  await page.reload();
  await sees(page, "Turn 12 of 20");

  const mark = button(page, /^Turn \d+: /).first();
  await mark.click();
  await sees(page, `${(await mark.getAttribute("title")).split(":")[0]} of 20`);
  await page.getByLabel("Speed").selectOption("8×");
  await button(page, "Play").click();
  await sees(page, "The end");

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Save" }).click(),
  ]);
  const saved = await readFile(await download.path(), "utf8");
  await page.goto(server.url);
  await button(page, "Race bots").waitFor();
  await drop(page, saved.slice(0, saved.indexOf("\n") + 40));
  await sees(page, "This is not a replay: line 2 is not JSON.");
  await drop(page, `\ufeff${saved.replaceAll("\n", "\r\n\r\n")}`);
  await sees(page, /Turn \d+ of 20/);

  const element = { tag: "a", identity: "a", props: { href: "/forged" }, children: ["Forged"] };
  await drop(page, saved.replace('"Bot 1"', JSON.stringify(element)));
  await page.getByRole("list", { name: "Standings" }).getByText("[object Object]").waitFor();
});

scenario("every golden replay can be shown from start to end", async (server, open) => {
  const folder = join(ROOT, "tests/golden");
  const files = (await readdir(folder, { recursive: true })).filter((name) =>
    name.endsWith(".jsonl"),
  );
  assert.deepEqual(
    new Set(files.map((name) => name.split("/")[0])),
    new Set(["road", "raid", "dungeon"]),
  );
  const page = await open();
  for (const file of files) {
    await page.getByLabel("Open a saved replay").setInputFiles(join(folder, file));
    const timeline = page.getByLabel("Timeline");
    const turns = Number(await timeline.getAttribute("max"));
    for (const share of [0.1, 0.3, 0.5, 0.7, 0.9]) {
      const turn = Math.floor(turns * share);
      await timeline.fill(String(turn + 0.5));
      await sees(page, `Turn ${turn + 1} of ${turns}`);
    }
    await page.keyboard.press("End");
    await button(page, "Close").waitFor();
    await page.getByRole("link", { name: "Lobby" }).click();
  }
});
