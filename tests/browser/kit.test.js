// Other people's games: the tutorial's own page, and the built-in one with no screen for them.

import assert from "node:assert/strict";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { audit } from "./harness/audit.js";
import { scenario } from "./harness/scenario.js";
import { ROOT } from "./harness/server.js";
import { answer, button, codeOf, resign, sees } from "./harness/visitor.js";

const FOLDER = join(ROOT, "examples/heist/web");

let moduleAddress;
const site = createServer(async ({ url }, answer) => {
  const isScript = url.endsWith(".js");
  const text = await readFile(join(FOLDER, isScript ? "page.js" : "index.html"), "utf8");
  answer.writeHead(200, { "Content-Type": isScript ? "text/javascript" : "text/html" });
  answer.end(text.replace("./web/turnpike.js", moduleAddress));
});
await once(site.listen(0, "127.0.0.1").unref(), "listening");
const elsewhere = `http://127.0.0.1:${site.address().port}`;

scenario(
  "the tutorial's page seats a friend by the link, and keeps each hand to its player",
  async (server, open) => {
    const ann = await open();
    await button(ann, "Play a friend and a bot").click();
    await sees(ann, "Send this page's address");
    const bo = await open(`${server.url}/m/${new URL(ann.url()).searchParams.get("match")}`);
    await button(ann, "draw").click();
    await sees(ann, "Moves left: 2");
    await sees(bo, /: draw/);
    await Promise.all([ann.reload(), bo.reload()]);
    await Promise.all([sees(ann, "You drew"), sees(bo, /: 4 in hand/)]);
    assert.equal(await bo.getByText("You drew").count(), 0);
  },
  ["heist", "--web-dir", FOLDER],
);

scenario(
  "the tutorial's page plays to the end from another origin",
  async (server, open) => {
    moduleAddress = `${server.url}/web/turnpike.js`;
    const page = await open("about:blank");
    page.removeAllListeners("request");
    await page.goto(elsewhere);
    await button(page, "Play two bots").click();
    await button(page, "pass").waitFor();
    await page.evaluate(() => {
      const moves = document.getElementById("moves");
      const pass = () => moves.children[1].click();
      new MutationObserver(pass).observe(moves, { childList: true });
      pass();
    });
    await sees(page, /The end. Won by Bot/);
  },
  ["heist", "--allow-origin", elsewhere],
);

scenario(
  "a game with no screen is played by a form or as JSON, and replayed",
  async (server, open) => {
    const page = await open();
    await button(page, "Play against bots").click();
    await sees(page, '"deck_size": 34');
    const order = async (text, answer) => {
      await page.getByLabel("As JSON").fill(text);
      await page.keyboard.press("Enter");
      await sees(page, answer);
    };
    await button(page, "Send").click();
    await sees(page, '1 {"kind":"drew"');
    await sees(page, '"deck_size": 33');
    await page.getByLabel("Orders").selectOption("Rob");
    await page.getByLabel("Victim").selectOption("Bot 2");
    await page.getByLabel("Rank").fill("99");
    assert.deepEqual(await audit(page, "form"), []);
    await page.keyboard.press("Enter");
    await sees(page, "you do not hold that card");
    await page.getByText("For developers").click();
    await order("draw", "That is not JSON");
    await order('{"do": "draw"}', '"deck_size": 32');
    await page.getByText("The schema of orders").click();
    await sees(page, '"victim"');
    await resign(page);
    await sees(page, "The match ended by resignation.");
    await page.getByRole("link", { name: "Replay" }).click();
    await page.getByText("Replay", { exact: true }).and(page.locator(".badge")).waitFor();
    await page.keyboard.press("Home");
    await sees(page, '"deck_size": 34');
  },
  ["heist"],
);

scenario(
  "a game whose module does not load is played by its form, choices and log",
  async (server, open) => {
    const page = await open();
    await page.route("**/games/dungeon/game.js", (route) => route.abort());
    await page.reload();
    await page.getByLabel("Game").selectOption("Dungeon");
    assert.equal(await page.getByLabel("While you choose").count(), 0);
    await page.getByLabel("Who acts next").selectOption("Real time");
    await page.getByLabel("While you choose").selectOption("Time waits");
    await page.getByLabel("Players").selectOption("1");
    await button(page, "Create").click();
    await sees(page, "Nobody needs a rest.");
    assert.ok(await button(page, /^Rest/).isDisabled());
    const { options } = (await server.replay(codeOf(page)))[0].match;
    assert.deepEqual(options, { dungeon: 0, initiative: "atb", clock: "wait" });
    await button(page, "Leave").click();
    await answer(page, "Leave");
    await sees(page, "The party goes home.");
    await sees(page, "The party has gone home.");
  },
);
