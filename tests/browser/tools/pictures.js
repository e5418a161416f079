// Plays a few seeded turns of each game, and takes the README's pictures.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, Server } from "../harness/server.js";
import { button, launch, reachTurn, seatIn, sees, visit } from "../harness/visitor.js";

const browser = await launch();

async function picture(request, play) {
  const server = await Server.start();
  process.once("exit", () => server.crash());
  const page = await seatIn(server, (link) => visit(browser, link), request);
  await play(page, async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  });
  await page.mouse.move(0, 0);
  // The camera and the pieces come to rest.
  await sleep(2000);
  await page.screenshot({ path: join(ROOT, `docs/pictures/${request.game}.jpg`), quality: 85 });
  await page.close();
  await server.stop();
}

/** Presses the keys that the status line names, and returns the last ghost. */
async function followAdvice(page, press) {
  const KEYS = { left: "ArrowLeft", right: "ArrowRight", up: "ArrowUp", down: "ArrowDown" };
  const after = async (...keys) => {
    const previewed = page.receives((message) => message.type === "preview");
    await press(...keys);
    return (await previewed).preview.ghosts[0];
  };
  await after(" ");
  let ghost = await after(" ");
  for (let presses = 0; presses < 14 && (ghost.advice?.steer || ghost.advice?.pedal); presses++)
    ghost = await after(
      ...[ghost.advice.steer, ghost.advice.pedal].flatMap((way) => KEYS[way] ?? []),
    );
  return ghost;
}

try {
  const options = { track: "ridge", bot_level: "medium" };
  await picture({ game: "road", seats: 8, bots: 7, seed: "b", options }, async (page, press) => {
    // It follows the advice until it is in the air.
    for (let turn = 1; ; turn++) {
      await reachTurn(page, turn);
      const ghost = await followAdvice(page, press);
      if (ghost.lift?.[0] > 500) break;
      await press("Enter");
    }
    await press(..."sddd");
  });

  await picture({ game: "raid", seats: 1, options: { level: "archmage" } }, async (page, press) => {
    for (const round of [1, 2]) {
      await sees(page, `round ${round} of`);
      await press("h");
      await sees(page, "Hint:");
      await press("Enter");
    }
    await sees(page, "round 3 of");
  });

  const trip = { dungeon: 2, initiative: "atb" };
  await picture({ game: "dungeon", seats: 1, seed: "crypt", options: trip }, async (page) => {
    await button(page, "Explore").click();
    for (let actions = 0; actions < 2; actions++) {
      await button(page, "Attack").click();
      await page.keyboard.press("Enter");
    }
    await button(page, /^Ability/).click();
  });
} finally {
  await browser.close();
}
