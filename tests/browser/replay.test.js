import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile, readdir } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scenario } from "./harness/scenario.js";
import { ROOT, TARGET } from "./harness/server.js";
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
  const folder = join(ROOT, "games");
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

const OLD = join(ROOT, "tests/stored/0.1.0");

scenario("a replay that 0.1.0 saved opens with its log and its ending", async (server, open) => {
  const page = await open();
  for (const file of (await readdir(OLD)).filter((name) => name.endsWith(".jsonl"))) {
    const answers = [];
    const record = (answer) => answer.url().endsWith("/log") && answers.push(answer.json());
    page.on("response", record);
    await page.getByLabel("Open a saved replay").setInputFiles(join(OLD, file));
    const turns = Number(await page.getByLabel("Timeline").getAttribute("max"));
    page.off("response", record);
    const logs = (await Promise.all(answers)).flatMap((answer) => answer.logs);
    assert.equal(logs.length, turns, file);
    await page.keyboard.press("End");
    await page.getByRole("heading", { name: (await answers.at(-1)).ending }).waitFor();
    // Road shows only the last two seconds, and the test below looks at its marks.
    if (!file.includes("road")) await sees(page, logs.flat().at(-1).text);
    await page.getByRole("link", { name: "Lobby" }).click();
  }
});

scenario(
  "a long replay without sentences gets them all, in several requests",
  async (server, open) => {
    const options = { mode: "deathrace", max_turns: 40 };
    const request = { game: "road", seats: 8, bots: 8, min_turn_ms: 0, seed: "long", options };
    const client = await server.guest();
    const { id } = await client.call("POST", "matches", request);
    while ((await client.call("GET", `matches/${id}`)).status !== "over") await sleep(200);
    const lines = await server.replay(id);
    const marksOf = async (text) => {
      const page = await open();
      let requests = 0;
      page.on("request", (sent) => (requests += sent.url().endsWith("/log")));
      await button(page, "Race bots").waitFor();
      await drop(page, text);
      await page.getByLabel("Timeline").waitFor();
      const marks = await button(page, /^Turn \d+: /).evaluateAll((all) =>
        all.map((mark) => mark.title),
      );
      return { marks, requests };
    };
    const without = (keys) =>
      lines
        .map((line) => JSON.stringify(line, (key, part) => (keys.includes(key) ? undefined : part)))
        .join("\n");
    const [fresh, old] = [
      await marksOf(without([])),
      await marksOf(without(["narrated", "log", "ending"])),
    ];
    assert.ok(
      fresh.marks.length > 0 && fresh.requests === 0 && old.requests > 2,
      JSON.stringify(old),
    );
    assert.deepEqual(old.marks, fresh.marks);
  },
);

scenario(
  "a replay of a game that the server lacks opens as JSON",
  async (server, open) => {
    const page = await open();
    await page.getByLabel("Open a saved replay").setInputFiles(join(OLD, "sqlite.db.raid.jsonl"));
    await sees(page, '"heroes"');
    await page.keyboard.press("End");
    await button(page, "Close").waitFor();
  },
  ["heist"],
);

scenario(
  "the match of a test kit's finding opens, with the finding on its timeline",
  async (server, open) => {
    const program = `${TARGET}/debug/examples/tally-server`;
    const file = execFileSync(program, { env: { TALLY_TRIAL: "1" }, encoding: "utf8" });
    const page = await open();
    await button(page, "Create").waitFor();
    await drop(page, await readFile(file, "utf8"));
    await button(page, /^Turn 3: The test kit.*does not rank each seat once/).click();
    await sees(page, "Turn 3 of 3");
  },
  ["examples/tally-server"],
);
