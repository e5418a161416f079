import assert from "node:assert/strict";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import {
  answer,
  button,
  codeOf,
  seatIn,
  sees,
  takeSeat,
} from "../../../../tests/browser/harness/visitor.js";

scenario("the tutorial is won by clicking heroes and tiles", async (server, open) => {
  const page = await open();
  let view;
  void page.receives((message) => void (view = message.view ?? view));
  await button(page, "Play the tutorial").click();
  const tile = ([x, y]) => button(page, new RegExp(`^Column ${x + 1}, row ${y + 1}\\b`));
  const ends = page.getByText("Victory!");
  let [round, walked] = [0, 0];
  while (!(await ends.isVisible())) {
    await sees(page, `round ${++round} of`);
    // The solver finds the places. Then heroes are taken back, and walked there by hand.
    const hinted = page.receives((message) => message.type === "answer");
    await button(page, "Hint").click();
    const { moves } = (await hinted).answer;
    await sees(page, "these places lead to a win");
    for (const [hero, place] of Object.entries(moves)) {
      const { at } = view.heroes.find((each) => each.class === hero);
      if (Object.values(moves).some((taken) => String(taken) === String(at))) continue;
      await tile(place).click();
      await page
        .getByRole("button", { name: new RegExp(`^${hero}`, "i"), pressed: true })
        .waitFor();
      await page.keyboard.press("Backspace");
      await tile(at)
        .and(button(page, new RegExp(hero, "i")))
        .waitFor();
      await tile(place).click();
      walked++;
    }
    await button(page, "End movement").click();
    await ends
      .or(page.getByText(`round ${round + 1} of`))
      .first()
      .waitFor();
    if (!(await ends.isVisible())) await ends.or(button(page, "End movement")).first().waitFor();
  }
  assert.ok(walked >= round);
  assert.equal((await server.replay(codeOf(page))).at(-1).outcome.reason, "victory");
  await page.getByRole("link", { name: "Levels" }).click();
  await sees(page, `Won in round ${round}`);
});

scenario("a held Enter plays one round, and agrees to no question", async (server, open) => {
  const page = await seatIn(server, open, { game: "raid", seats: 1 });
  await button(page, "End movement").waitFor();
  await page.keyboard.down("Enter");
  await sees(page, "round 2 of");
  await button(page, "End movement").waitFor();
  await page.keyboard.down("Enter");
  await button(page, "Restart").click();
  await page.getByRole("dialog").waitFor();
  await page.keyboard.down("Enter");
  await page.keyboard.up("Enter");
  await answer(page, "Cancel");
  await page.keyboard.press("h");
  await sees(page, "Hint:");
  assert.equal(
    (await server.replay(codeOf(page))).filter((line) => line.type === "turn").length,
    1,
  );
});

scenario("a key right after an answer acts, and does not overtake it", async (server, open) => {
  const page = await seatIn(server, open, { game: "raid", seats: 1 });
  async function answerAndPress(label, key) {
    await button(page, "Restart").click();
    await button(page.getByRole("dialog"), label).evaluate(async (choice, key) => {
      choice.click();
      // Microtasks run between two real events, but a frame need not.
      for (let count = 0; count < 20; count++) await null;
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
    }, key);
  }
  await answerAndPress("Cancel", "h");
  await sees(page, "Hint:");
  await answerAndPress("Restart", "Enter");
  await sees(page, "attempt 2");
});

scenario("an ally's request to restart is declined, and then agreed to", async (server, open) => {
  const ann = await seatIn(server, open, { game: "raid", seats: 2, turn_ms: 600_000 });
  await button(ann, "Leave").waitFor();
  const bo = await open(ann.url());
  await takeSeat(bo, "Bo");
  const restart = async (page, label = "Restart") => {
    await button(page, label).click();
    await answer(page, "Restart");
  };
  await restart(ann);
  await button(bo, "Decline").click();
  await sees(ann, "Bo wants to go on");
  await restart(bo);
  await sees(ann, "Bo asks to restart.");
  const resolved = ann.receives((message) => message.type === "resolved");
  await restart(ann, "Agree");
  assert.deepEqual(
    (await resolved).events.map((event) => event.kind),
    ["restarted"],
  );
});
