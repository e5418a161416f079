// A tour of every screen, on a laptop and on a small phone held both ways.

import assert from "node:assert/strict";
import { audit, isInSight } from "./harness/audit.js";
import { scenario } from "./harness/scenario.js";
import {
  LAPTOP,
  PHONE,
  SIDEWAYS,
  answer,
  button,
  clientOf,
  codeOf,
  link,
  reachTurn,
  resign,
  sees,
} from "./harness/visitor.js";

/** Makes a match as the page's player, and opens it. */
async function play(page, request) {
  const client = await clientOf(page);
  const match = await client.call("POST", "matches", request);
  await client.call("POST", `matches/${match.id}/seats`);
  await page.goto(match.link);
}

const TOURS = {
  async "the lobby and the account"(server, page, check) {
    await check("lobby", button(page, "Learn to drive"));
    await page.getByLabel("Your name").fill("Ann");
    await page.getByLabel("Time for a turn").selectOption("A day");
    await button(page, "Create").click();
    await button(page, "Leave").waitFor();
    await check("waiting-room");
    await (await server.guest("Bo")).call("POST", `matches/${codeOf(page)}/seats`);
    await reachTurn(page, 1);
    await (await server.guest("Cy")).call("POST", "chat", { text: "Anyone for a raid?" });
    await page.goto(server.url);
    await sees(page, "Anyone for a raid?");
    await sees(page, /1 day left/);
    await check("lobby-with-a-turn", link(page, "Your turn"));
    await link(page, "Your turn").click();
    await button(page, "Resign").click();
    await check("question", button(page, "Cancel"));
    await answer(page, "Resign");
    await button(page, "Rematch").waitFor();
    for (const [name, query, text] of [
      ["history", "?player=Ann", "Replay"],
      ["ranks", "?ranks=road", "None has been set yet."],
      ["account", "?account", "Change your name"],
      ["queue", "?queue=raid", "Nobody else is waiting yet"],
      ["error", "m/ZZZZZZ", "To the lobby"],
    ]) {
      await page.goto(`${server.url}/${query}`);
      await sees(page, text);
      await check(name);
    }
  },

  async road(server, page, check) {
    const controls = [
      button(page, "Go"),
      ...["Wheel", "Pedal"].map((name) => page.getByRole("slider", { name })),
    ];
    await button(page, "Learn to drive").click();
    await reachTurn(page, 1);
    await check("race", button(page, "No tips"), ...controls);
    await resign(page);
    await link(page, "Wasteland").click();
    await button(page, "Garage").click();
    await button(page, /^Buy,/).first().click();
    await answer(page, "Buy");
    await button(page, /^Sell/).waitFor();
    await check("garage");
    const other = await (await server.guest()).call("POST", "matches", { game: "raid", seats: 1 });
    const options = { mode: "arena", vehicles: 2, chassis: "van", max_turns: 3 };
    await play(page, { game: "road", seats: 3, bots: 2, seed: "tour", options });
    await reachTurn(page, 1);
    await button(page, "Aim").click();
    for (const turn of [2, 3]) {
      await button(page, "Go").click();
      await reachTurn(page, turn);
    }
    await (await clientOf(page)).call("POST", `matches/${other.id}/seats`);
    await sees(page, "Your match of Raid has started.");
    await check("arena", button(page, "Aim"), page.locator(".gun").last(), ...controls);
    await button(page, "Dismiss").click();
    await page.getByText("Log", { exact: true }).click();
    await page.getByRole("group", { name: "The whole log" }).waitFor();
    await check("log");
    await page.getByText("Log", { exact: true }).click();
    await button(page, "Go").click();
    await button(page, "Rematch").waitFor();
    await check("result", page.locator(".results .pinned"), button(page, "Rematch"));
    await page.goto(`${page.url()}?turn=2`);
    await check("replay", button(page, "Next turn"), page.getByLabel("Timeline"));
  },

  async raid(server, page, check) {
    await button(page, "Play the tutorial").click();
    await button(page, "End movement").waitFor();
    await check("raid", page.getByText("Step off the red tiles"), button(page, "End movement"));
    await play(page, { game: "raid", seats: 2, bots: 1, options: { level: "stalker" } });
    await button(page, "End movement").click();
    await sees(page, "round 2 of");
    await check("raid-with-a-bot", button(page, "End movement"));
    await page.goto(`${page.url()}?turn=1`);
    await check("raid-replay", button(page, "Previous turn"), page.getByLabel("Timeline"));
    await page.goto(`${server.url}/?home=raid`);
    await button(page, "With a bot").first().waitFor();
    await check("levels");
  },

  async dungeon(server, page, check) {
    await page.goto(`${server.url}/?home=dungeon`);
    for (const tab of ["Party", "Tavern", "Workshop", "Farm", "Journal", "Gate"]) {
      await button(page, tab).click();
      await button(page, tab).and(page.locator("[aria-pressed=true]")).waitFor();
      await check(`town-${tab}`);
    }
    await button(page, "Set out").click();
    await check("trip", button(page, /^Explore/));
    const party = [..."ABCDEFG"].map((name) => ({ name, hp: 500, str: 10, dex: 20 }));
    const enemies = ["Rat", "Bat"].map((name) => ({ name, hp: 100, str: 1, dex: 3 }));
    await play(page, { game: "dungeon", seats: 1, options: { skirmish: { party, enemies } } });
    await check("battle", button(page, /^Attack/));
    await button(page, /^Flee/).click();
    await answer(page, "Cancel");
    await resign(page);
    await button(page, "Rematch").waitFor();
    await page.goto(`${page.url()}?turn=1`);
    await check(
      "dungeon-replay",
      page.locator(".foes button").first(),
      page.getByLabel("Timeline"),
    );
  },
};

for (const [name, device] of Object.entries({ laptop: LAPTOP, phone: PHONE, sideways: SIDEWAYS }))
  for (const [subject, tour] of Object.entries(TOURS))
    scenario(`${subject}: accessible and within reach, ${name}`, async (server, open) => {
      const [page, faults] = [await open(server.url, device), []];
      await tour(server, page, async (screen, ...needed) => {
        for (const each of needed) await each.waitFor();
        faults.push(...(await audit(page, screen)));
        for (const each of needed)
          if (!(await isInSight(each))) faults.push(`${screen}: ${each} is out of sight`);
      });
      assert.deepEqual(faults, []);
    });
