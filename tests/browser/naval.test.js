// An outside game's own screen in the built-in page, with clocks, instant orders and undo, and the development mode.

import assert from "node:assert/strict";
import WebSocket from "ws";
import { audit } from "./harness/audit.js";
import { scenario } from "./harness/scenario.js";
import { PHONE, button, codeOf, link, seatIn, sees, takeSeat } from "./harness/visitor.js";

globalThis.WebSocket ??= WebSocket;

const ownSquare = (page) => page.locator(".chart button", { hasText: "●" });
const clocks = (page) => page.getByRole("region", { name: "Clocks" });

scenario(
  "a game's own screen gets clocks, undo, chat and a replay around it",
  async (server, open) => {
    const ann = await seatIn(server, open, {
      game: "naval",
      seats: 2,
      options: { clock: "3d+1d" },
    });
    const bo = await open(ann.url(), PHONE);
    await takeSeat(bo, "Bo");
    await sees(ann, "Your move.");
    await clocks(bo).locator(".running", { hasText: "Ann" }).waitFor();
    await button(bo, "Offer a draw").click();
    await button(ann, "Accept the draw").waitFor();
    await button(ann, "Sail").click();
    await ownSquare(ann).click();
    await clocks(ann).getByText("4 days").waitFor();
    await sees(bo, "Your move.");
    assert.deepEqual([...(await audit(ann, "naval")), ...(await audit(bo, "naval"))], []);
    assert.equal(await button(bo, "Undo").count(), 0);
    await ann.reload();
    await button(ann, "Undo").click();
    await sees(bo, "The last move is taken back.");
    await clocks(bo).locator(".running", { hasText: "Ann" }).getByText("3 days").waitFor();
    await button(ann, "Accept the draw").click();
    await Promise.all([sees(ann, "Draw Agreed"), sees(bo, "Draw Agreed")]);
    await link(ann, "Replay").click();
    await button(ann, "Next turn").waitFor();
    await ann.keyboard.press("Home");
    await clocks(ann).waitFor();
    await ownSquare(ann).first().waitFor();
  },
  ["naval"],
);

scenario(
  "a half-filled form outlasts a rival's instant orders",
  async (server, open) => {
    const bo = await server.guest("Bo");
    const match = await bo.call("POST", "matches", {
      game: "naval",
      seats: 2,
      options: { clock: "1h+1s" },
    });
    const ann = await open();
    await ann.route("**/games/naval/game.js", (route) => route.abort());
    await ann.goto(match.link);
    await takeSeat(ann, "Ann");
    await button(ann, "Leave").waitFor();
    await bo.call("POST", `matches/${match.id}/seats`);
    await ann.getByLabel("Orders").selectOption("Fire");
    await ann.getByLabel("X", { exact: true }).fill("3");
    const connection = bo.follow(match.id, {
      hear: ({ type, turn }) =>
        type === "prompt" &&
        turn === 1 &&
        connection.submit({ type: "orders", turn, orders: { do: "offer_draw" } }),
    });
    await sees(ann, "Red would take a draw.");
    connection.close();
    await ann.getByLabel("Y", { exact: true }).fill("4");
    const fired = ann.receives(({ frames }) => frames);
    await button(ann, "Send").click();
    assert.deepEqual((await fired).frames.to, { x: 3, y: 4 });
  },
  ["naval"],
);

scenario(
  "a clock counts down to a loss",
  async (server, open) => {
    const request = { game: "naval", seats: 2, options: { clock: "5s+1s" } };
    const ann = await seatIn(server, open, request);
    await button(ann, "Leave").waitFor();
    await ann.evaluate(() => {
      window.shown = new Set();
      const note = () => window.shown.add(document.querySelector(".clocks .late b")?.textContent);
      new MutationObserver(note).observe(document.body, { subtree: true, characterData: true });
    });
    await (await server.guest()).call("POST", `matches/${codeOf(ann)}/seats`);
    await sees(ann, "Out Of Time");
    const seconds = (await ann.evaluate(() => [...window.shown])).filter(Boolean).map(parseFloat);
    assert.ok(seconds.length >= 2 && seconds[0] > seconds.at(-1), String(seconds));
  },
  ["naval"],
);

scenario(
  "the development page plays both seats, steps back and plays on from there",
  async (server, open) => {
    const page = await open(`${server.url}/dev`, { viewport: { width: 1800, height: 1000 } });
    const [blue, red] = [0, 1].map((seat) => page.frameLocator(`iframe[title="Seat ${seat}"]`));
    const hidden = (name) =>
      page
        .getByRole("region", { name })
        .locator("pre")
        .first()
        .innerText()
        .then((text) => text.match(/"at": ?null/g)?.length);
    await button(blue, "A1").click();
    await button(red, "B2").click();
    await button(blue, "C3").click();
    await sees(page, "After turn 3, live");
    assert.deepEqual(await Promise.all(["Seat 0", "Seat 1", "Spectator"].map(hidden)), [1, 1, 2]);
    assert.doesNotMatch(await page.locator(".workbench > .panel").innerText(), /"at": ?null/);
    await audit(page, "dev");

    const original = page.url();
    for (const turn of [2, 1]) {
      await button(page, "Step back").click();
      await sees(page, `After turn ${turn}. The match is after turn 3.`);
    }
    await red.getByText("Replay", { exact: true }).waitFor();
    await clocks(red).waitFor();
    await button(page, "Play on from here").click();
    await sees(page, "After turn 1, live");
    await button(red, "Sail").click();
    await ownSquare(red).click();
    await sees(blue, "Red sails.");
    await page.goBack();
    await sees(page, "After turn 3, live");
    assert.equal(page.url(), original);

    const other = await open(original);
    await link(blue, "Play here").click();
    await link(other.frameLocator('iframe[title="Seat 0"]'), "Play here").waitFor();

    await page.getByText("New match").click();
    await page.getByLabel("Bots among them").fill("1");
    await button(page, "Start").click();
    await sees(page, "Seat 1, a bot");
    await button(blue, "A1").click();
    await sees(page, "After turn 2, live");
    await sees(page.frameLocator('iframe[title="Seat 1, a bot"]'), "Red fires");
  },
  ["naval", "dev"],
);

scenario(
  "the game that a new crate starts with is played to its end on its own screen",
  async (server, open) => {
    const page = await open();
    await button(page, "Play against bots").click();
    await sees(page, "Sticks left: 15");
    assert.deepEqual(await audit(page, "starter"), []);
    const [take, result] = [
      page.locator("button:enabled", { hasText: "Take 1" }),
      page.locator(".result"),
    ];
    while ((await take.or(result).waitFor(), !(await result.isVisible()))) {
      const answered = page.receives(
        ({ type, waiting }) => type === "over" || (type === "prompt" && waiting.length > 0),
      );
      await take.click({ timeout: 2000 }).then(
        () => answered,
        () => {},
      );
    }
    await sees(page, "Last Stick Taken");
  },
  ["starter"],
);
