// Names, logins and news, when they change elsewhere.

import assert from "node:assert/strict";
import { scenario } from "./harness/scenario.js";
import {
  answer,
  button,
  clientOf,
  codeOf,
  link,
  reachTurn,
  resign,
  seatIn,
  sees,
} from "./harness/visitor.js";

scenario(
  "a guest takes a name, registers with Enter, and is logged out elsewhere",
  async (server, open) => {
    const page = await open();
    await button(page, "Race bots").click();
    await reachTurn(page, 1);
    await page.goto(`${server.url}/?account`);
    await page.locator("summary", { hasText: "Change your name" }).click();
    await page.getByLabel("New name").fill("Pia");
    await page.keyboard.press("Enter");
    await sees(page, "You are now Pia.");

    async function pressEnter(page, name) {
      await page.getByLabel("Name", { exact: true }).fill(name);
      await page.getByLabel("Password", { exact: true }).fill("correct horse");
      await page.keyboard.press("Enter");
    }
    await pressEnter(page, "Pia");
    await sees(page, "You have registered a new account, Pia.");
    await link(page, "To the lobby").click();
    await link(page, "Your turn").waitFor();
    const elsewhere = await open();
    await pressEnter(elsewhere, "Pya");
    assert.equal(await answer(elsewhere, "Cancel"), "Nobody is called Pya. Register that name?");
    await pressEnter(elsewhere, "pia");
    await sees(elsewhere, "You are logged in as Pia.");

    const change = { password: "correct horse", new_password: "battery staple" };
    await (await clientOf(elsewhere)).call("POST", "account/password", change);
    await sees(page, "If its password has changed, log in again.");
    await button(page, "Log in").waitFor();
  },
);

scenario(
  "the start of a match is announced in a home and in another match",
  async (server, open) => {
    const page = await seatIn(server, open, { game: "road", seats: 2 });
    await button(page, "Leave").waitFor();
    const [first, bo] = [codeOf(page), await server.guest()];
    const { id, code } = await bo.call("POST", "matches", { game: "raid", seats: 2 });
    await (await clientOf(page)).call("POST", `matches/${id}/seats`);

    // The waiting room's socket gets news too.
    await page.goto("about:blank");
    let isListening = page.receives((message) => message.type === "news");
    await page.goto(`${server.url}/?home=road`);
    await isListening;
    await bo.call("POST", `matches/${first}/seats`);
    await sees(page, "Your match of Road has started.");
    isListening = page.receives((message) => message.type === "news");
    await link(page, "Play").click();
    await Promise.all([reachTurn(page, 1), isListening]);
    assert.equal(await page.getByText("Your match of").count(), 0);

    await bo.call("POST", `matches/${id}/seats`);
    await sees(page, "Your match of Raid has started.");
    await link(page, "Play").click();
    await button(page, "End movement").waitFor();
    assert.equal(codeOf(page), code);
  },
);

scenario("a removed player is told, and the creator is asked first", async (server, open) => {
  const host = await open();
  await host.getByLabel("Players").selectOption("3");
  await button(host, "Create").click();
  await sees(host, "it expires.");
  const guest = await open(host.url());
  await guest.getByLabel("Your name").fill("Bo");
  await button(guest, "Take a seat").click();
  await button(host, "Remove").click();
  assert.equal(await answer(host, "Remove"), "Remove Bo? They cannot come back.");
  await sees(guest, "or a moderator has removed you");
  assert.ok(await button(guest, "Take a seat").isDisabled());
});

scenario(
  "a resignation is known in a new tab, and the lobby gives the result",
  async (server, open) => {
    const page = await seatIn(server, open, { game: "road", seats: 3 });
    await button(page, "Leave").waitFor();
    const rivals = [await open(page.url()), await open(page.url())];
    for (const [index, rival] of rivals.entries()) {
      await rival.getByLabel("Your name").fill(`Rival ${index}`);
      await button(rival, "Take a seat").click();
    }
    await reachTurn(page, 1);
    const accepted = page.receives((message) => message.type === "resigned");
    await resign(page);
    await accepted;
    const tab = await page.context().newPage();
    await tab.goto(page.url());
    await sees(tab, /^Resigned/);
    assert.equal(await button(tab, /^(Go|Resign)$/).count(), 0);

    await tab.goto(server.url);
    await resign(rivals[0]);
    await sees(tab, /you came \w+ of 3/);
    await link(tab, "Result").click();
    await button(tab, "Rematch").waitFor();
  },
);

scenario("a refused line of chat stays in its field", async (server, open) => {
  const page = await seatIn(server, open, { game: "road", seats: 2, bots: 1 });
  await reachTurn(page, 1);
  await page.getByText("Chat", { exact: true }).click();
  const field = page.getByLabel("Message");
  for (let count = 1; ; count++) {
    const answered = page.receives(({ type, id }) => id && ["chat", "error"].includes(type));
    await field.fill(`line ${count}`);
    await page.keyboard.press("Enter");
    if ((await answered).type === "error") {
      await page.getByRole("alert").waitFor();
      return assert.equal(await field.inputValue(), `line ${count}`);
    }
    await page.waitForFunction(() => document.activeElement.value === "");
  }
});

scenario("with the site's data blocked, the page says so and plays", async (server, open) => {
  const page = await open();
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"])
      Object.defineProperty(window, name, { get });
  });
  await page.reload();
  await sees(page, "a reload will log you out");
  await button(page, "Race bots").click();
  await reachTurn(page, 1);
});

scenario("news that comes between two screens is not lost", async (server, open) => {
  const page = await seatIn(server, open, { game: "road", seats: 2 });
  await button(page, "Leave").waitFor();
  const [code, bo] = [codeOf(page), await server.guest()];
  await bo.call("POST", `matches/${code}/seats`);
  await resign(page);
  await page.routeWebSocket(/account/, async (socket) => {
    const hello = new Promise((sent) => socket.onMessage(sent));
    await bo.call("POST", `matches/${code}/rematch`);
    socket.connectToServer().send(await hello);
  });
  const isListening = page.receives((message) => message.type === "news");
  await page.reload();
  await isListening;
  await link(page, "Wasteland").click();
  await sees(page, "has a rematch, with a seat for you");
});
