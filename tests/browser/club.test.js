// A members-only club: getting in, the console, and a troll whose every text looks like markup.

import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { audit, isInSight } from "./harness/audit.js";
import { scenario } from "./harness/scenario.js";
import { HOST_KEY } from "./harness/server.js";
import { PHONE, answer, button, link, reachTurn, sees } from "./harness/visitor.js";

const CONFIG = fileURLToPath(new URL("club.toml", import.meta.url));
const CLUB = ["turnpike-server", "--signups=invite", "--host-key", HOST_KEY, "--config", CONFIG];
const [TROLL, MARKUP] = ["<img src=x>", "<script>alert(1)</script>"];

async function openAs(server, open, client, path, device) {
  const page = await open(server.url, device);
  await page.evaluate(
    (login) => localStorage.setItem("turnpike / account", JSON.stringify(login)),
    client.login,
  );
  await page.goto(`${server.url}/${path}`);
  return page;
}

async function fillIn(page, label, text, agreement) {
  await page.getByRole("dialog").getByLabel(label).fill(text);
  await answer(page, agreement);
}

async function duel(players) {
  const request = { game: "road", seats: 2, turn_ms: 600_000 };
  const match = await players[0].call("POST", "matches", request);
  for (const player of players) await player.call("POST", `matches/${match.id}/seats`);
  return match;
}

scenario(
  "a stranger gets in with a host's invitation, and a match's link waits for them",
  async (server, open) => {
    const hal = await server.member("Hal");
    server.command("role", "Hal", "host");
    const host = await openAs(server, open, hal, "");
    await link(host, "Console").click();
    await link(host, "Invitations").click();
    await host.getByLabel("Who it is for").fill(MARKUP);
    await button(host, "Invite").click();
    await sees(host, MARKUP);
    const code = await host.locator("td code").innerText();

    const match = await hal.call("POST", "matches", { game: "road", seats: 2 });
    const device = { ...PHONE, timezoneId: "Asia/Kolkata", locale: "en-GB" };
    const page = await open(match.link, device);
    await page.getByLabel("Its code or link").fill(code);
    assert.deepEqual(await audit(page, "members-only"), []);
    await page.getByLabel("Choose a name").fill("Ann");
    await page.getByLabel("Choose a password").fill("correct horse");
    await button(page, "Join").click();
    await button(page, "Take a seat").waitFor();
    await sees(host, "None can be used.");

    await page.goto(server.url);
    await sees(page, /, 15:30 · in .* · Winter Cup · round/);
    await page.getByText("Change your name").first().click();
    await page.getByLabel("New name").fill("Annie");
    await button(page, "Change your name").click();
    await sees(page, "You are Annie, and you log in as Ann.");
    await page.goto(`${server.url}/?ranks=road`);
    await sees(page, "Nobody has played one of its rounds.");
    assert.deepEqual(await audit(page, "leagues"), []);
    await link(page, "Bots").click();
    await sees(page, "Road ranks of bots");
    await page.goto(`${server.url}/?console`);
    await sees(page, /console is for accounts/);
  },
  CLUB,
);

scenario(
  "a moderator deals with a troll from the console, and every screen follows",
  async (server, open) => {
    const [ann, troll, mo] = await Promise.all(["Ann", TROLL, "Mo"].map((it) => server.member(it)));
    server.command("role", "Mo", "moderator");
    const { code } = await duel([ann, troll]);
    const [hers, his] = await Promise.all(
      [ann, troll].map((player) => openAs(server, open, player, `m/${code}`)),
    );
    for (const page of [hers, his]) {
      await reachTurn(page, 1);
      await page.getByText(/^Chat/).click();
    }
    const say = () =>
      his
        .getByLabel("Message")
        .fill(MARKUP)
        .then(() => button(his, "Say").click());
    await say();
    await button(hers, `Report the line of ${TROLL}`).click();
    await fillIn(hers, "Why, if you like", "<b>rude</b>", "Report");
    await sees(hers, "The moderators have your report.");

    const desk = await openAs(server, open, mo, "?console=reports");
    const faults = [];
    for (const text of [TROLL, MARKUP, "<b>rude</b>"]) await sees(desk, text);
    faults.push(...(await audit(desk, "console-reports")));
    await button(desk, "Delete the line").click();
    await answer(desk, "Delete");
    await hers.getByText(MARKUP).waitFor({ state: "detached" });
    await button(desk, "Silence").click();
    faults.push(...(await audit(desk, "console-silence")));
    await fillIn(desk, /Reason/, "Be kind", "Silence");
    await sees(desk, `${TROLL} is silenced.`);
    await say();
    await sees(his, /silenced you for 1h. Reason: Be kind/);
    await sees(desk, /which is gone/);
    await button(desk, "Close").focus();
    await ann.call("POST", "reports", { name: TROLL });
    await button(desk, "Rename").waitFor();
    await desk.keyboard.press("Enter");
    assert.ok((await answer(desk, "Close")).includes(MARKUP), "the focus stays with its report");
    await desk.getByText(/which is gone/).waitFor({ state: "detached" });
    await button(desk, "Close").click();
    await answer(desk, "Close");
    await sees(desk, "There are none.");

    await link(desk, "Overview").click();
    await button(desk, "Announce").click();
    await fillIn(desk, "Text", "<i>Race at eight</i>", "Announce");
    for (const page of [hers, desk]) await sees(page, "From the host: <i>Race at eight</i>");
    assert.equal(await button(desk, "Drain").count(), 0);
    faults.push(...(await audit(desk, "console-overview")), ...(await audit(hers, "announced")));
    for (const part of [hers.getByText(/ left$/), button(hers, "Go")])
      assert.ok(await isInSight(part));
    await button(desk, "Dismiss the announcement").click();
    await mo.call("POST", "chat", { text: "hello" });

    await link(desk, "Matches").click();
    await sees(desk, `Ann, ${TROLL}`);
    faults.push(...(await audit(desk, "console-matches")));
    await button(desk, `Remove ${TROLL} from ${code}`).click();
    await answer(desk, "Remove");
    await sees(his, "A moderator has removed you from this match.");

    await link(desk, "Accounts").click();
    await link(desk, TROLL).click();
    await button(desk, "Ban").click();
    await fillIn(desk, /Reason/, MARKUP, "Ban");
    await button(desk, "Unban").waitFor();
    faults.push(...(await audit(desk, "console-account")));
    await sees(his, "You are banned");
    await sees(his, `The host has banned this account. Reason: ${MARKUP}`);
    const actions = await desk.locator("tbody td:nth-child(3)").allInnerTexts();
    assert.deepEqual(actions, [
      "ban",
      "remove",
      "close-report",
      "close-report",
      "silence",
      "delete-line",
      "session",
    ]);

    await duel([ann, mo]);
    const phone = await openAs(server, open, mo, "?console=webhooks", PHONE);
    await sees(phone, /^match.started of/);
    await button(phone, "Dismiss the announcement").click();
    for (const section of ["Webhooks", "Overview", "Matches", "Accounts", "Audit"]) {
      await link(phone, section).click();
      await phone.locator("[aria-current]", { hasText: section }).waitFor();
      faults.push(...(await audit(phone, `console-${section.toLowerCase()}`)));
    }
    await phone.goto(server.url);
    assert.equal(await phone.locator(".role").innerText(), "moderator");
    assert.deepEqual(faults, []);
  },
  CLUB,
);
