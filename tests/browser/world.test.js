import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { scenario } from "./harness/scenario.js";
import {
  button,
  clientOf,
  codeOf,
  link,
  reachTurn,
  resign,
  seatIn,
  sees,
} from "./harness/visitor.js";

const CONFIGURED = [
  "turnpike-server",
  "--rate-limits=off", // so that players at one address are rated
  "--config",
  fileURLToPath(new URL("world.toml", import.meta.url)),
];

async function arrive(open, name) {
  const page = await open();
  await page.getByLabel("Your name").fill(name);
  return page;
}

scenario(
  "two strangers meet in the queue, and find their ratings and histories",
  async (server, open) => {
    const [ann, bo] = [await arrive(open, "Ann"), await arrive(open, "<b>Bo</b>")];
    await link(ann, "Find players").click();
    await sees(ann, "Nobody else is waiting yet");
    await button(ann, "Leave the queue").click();
    for (const page of [ann, bo]) await link(page, "Find players").click();
    for (const page of [ann, bo]) {
      await reachTurn(page, 1);
      await page.keyboard.press("g");
      await button(page, "Go").click();
    }
    await reachTurn(bo, 2);
    await resign(bo);
    await sees(ann, "Rating 1069 (+69)");
    await ann.goto(server.url);
    await link(ann, "Ranks").click();
    await link(ann, "<b>Bo</b>").click();
    await sees(ann, "Rating 963 (−37)");
    await link(ann, "Replay").click();
    await button(ann, "Next turn").waitFor();
  },
  CONFIGURED,
);

scenario(
  "an event is entered from the lobby",
  async (server, open) => {
    const page = await arrive(open, "Ann");
    await button(page, "Enter Yearly").click();
    await sees(page, "gives points for the season");
    await sees(page, "Starts in");
    await page.goto(server.url);
    await button(page, "Return to Yearly").waitFor();
  },
  CONFIGURED,
);

scenario("the lobby's chat is heard, muted and unmuted", async (server, open) => {
  const [ann, bo] = [await arrive(open, "Ann"), await arrive(open, "Bo")];
  for (const [page, text] of [
    [ann, "hello"],
    [bo, "<i>spam</i>"],
  ]) {
    await page.getByLabel("Message").fill(text);
    await button(page, "Say").click();
  }
  await sees(ann, "<i>spam</i>");
  await sees(ann, "2 online");
  await (await clientOf(bo)).call("POST", "account/name", { name: "Robert" });
  await button(ann, /^Mute (Bo|Robert)$/).click();
  await ann.getByText("1 muted").click();
  assert.equal(await ann.getByText("spam").count(), 0);
  await button(ann, "Unmute Robert").click();
  await sees(ann, "<i>spam</i>");
});

scenario(
  "a player is told of their turn, and comes back to what they missed",
  async (server, open) => {
    const ann = await seatIn(server, open, { game: "road", seats: 2, turn_ms: 86_400_000 });
    await sees(ann, "Leave");
    const [code, bo] = [codeOf(ann), await server.guest()];
    await bo.call("POST", `matches/${code}/seats`);
    await reachTurn(ann, 1);
    const accepted = ann.receives((message) => message.type === "waiting");
    await button(ann, "Go").click();
    await accepted;
    const listening = ann.receives((message) => message.position);
    await ann.goto(server.url);
    await listening;

    const rival = await open(server.url);
    await rival.evaluate(
      async ([code, token]) => {
        const { Client } = await import("./web/turnpike.js");
        const connection = new Client(undefined, token).follow(code, {
          hear({ type, turn }) {
            if (type !== "prompt" || turn !== 1) return;
            connection.send({ type: "chat", text: "see you tomorrow" });
            connection.send({ type: "orders", turn, orders: { vehicles: [] } });
          },
        });
      },
      [code, bo.token],
    );
    await sees(ann, "Your match of Road is waiting for you.");
    await link(ann, "Your turn").click();
    await sees(ann, "While you were away");
    await reachTurn(ann, 2);
    await sees(ann, "see you tomorrow");
  },
);

scenario("a season's month can be typed", async (server, open) => {
  const page = await open(`${server.url}/?ranks=road`, { locale: "en-US" });
  const asked = page.waitForResponse(/season=2025-11/);
  await page.getByLabel("Month").focus();
  await page.keyboard.type("11");
  await page.keyboard.press("Tab");
  await page.keyboard.type("2025");
  assert.ok((await asked).ok());
  assert.equal(await page.getByLabel("Month").inputValue(), "2025-11");
  assert.equal(await page.getByRole("alert").count(), 0);
});
