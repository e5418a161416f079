import assert from "node:assert/strict";
import { scenario } from "./harness/scenario.js";
import { answer, button, codeOf, reachTurn, sees, takeSeat } from "./harness/visitor.js";

const [NAME, REMARK] = ["<script>alert(1)</script>", '<img src=x onerror="alert(2)"> &amp;'];

scenario("a name and a remark that look like scripts stay text", async (server, open) => {
  const host = await open();
  await host.getByLabel("Your name").fill("Hal");
  await button(host, "Create").click();
  await button(host, "Leave").waitFor();
  const guest = await open(host.url());
  await takeSeat(guest, NAME);
  await sees(host, NAME);
  await reachTurn(guest, 1);
  await guest.getByRole("list", { name: "Standings" }).getByText("Hal").waitFor();
  await guest.getByText("Chat", { exact: true }).click();
  await guest.getByLabel("Message").fill(REMARK);
  await guest.keyboard.press("Enter");
  await host.getByRole("status").getByText(REMARK).waitFor();
  await host.getByRole("list", { name: "Standings" }).getByText(NAME).waitFor();
  const onlooker = await open();
  await sees(onlooker, NAME);
  for (const page of [host, guest, onlooker])
    assert.equal(await page.locator("body script, [onerror]").count(), 0);

  await onlooker.getByRole("link", { name: "Watch" }).click();
  await sees(onlooker, "Watching");
  onlooker.removeAllListeners("console");
  await assert.rejects(
    onlooker.evaluate(() => (document.body.innerHTML = "<b>")),
    /TrustedHTML/,
  );
});

scenario(
  "a guest registers, and elsewhere finds the match that awaits them first",
  async (server, open) => {
    const page = await open();
    await button(page, "Race bots").click();
    await reachTurn(page, 1);
    const awaiting = codeOf(page);
    await page.goto(server.url);
    await page.getByLabel("Game").selectOption("Raid");
    await button(page, "Create").click();
    await sees(page, "Invite friends");
    await page.goto(server.url);

    async function enter(page, password, action) {
      await page.getByLabel("Name", { exact: true }).fill("Ann");
      await page.getByLabel("Password", { exact: true }).fill(password);
      await button(page, action).click();
    }
    await enter(page, "correct horse", "Register");
    await button(page, "Log out").waitFor();
    const elsewhere = await open();
    await enter(elsewhere, "wrong horse", "Log in");
    await elsewhere
      .getByRole("alert")
      .getByText(/password/)
      .waitFor();
    await enter(elsewhere, "correct horse", "Log in");
    await sees(elsewhere, "Your matches");
    const links = elsewhere.getByRole("listitem").getByRole("link");
    assert.deepEqual(await links.allInnerTexts(), ["Your turn", "Return"]);
    assert.match(await links.first().getAttribute("href"), new RegExp(`/m/${awaiting}$`));
    assert.match(await elsewhere.title(), /Your turn/);

    await elsewhere.getByRole("link", { name: "Wasteland" }).click();
    await button(elsewhere, "Crew").click();
    await button(elsewhere, "In a match").waitFor();
    await elsewhere.goto(`${server.url}/m/ZZZZZZ`);
    await elsewhere.getByRole("link", { name: "To the lobby" }).click();

    await elsewhere.locator("summary", { hasText: "Change the password" }).click();
    await elsewhere.getByLabel("The present one").fill("correct horse");
    await elsewhere.getByLabel("The new one").fill("battery staple");
    await button(elsewhere, "Change the password").click();
    await sees(elsewhere, "The password is changed");
    await sees(page, "The server no longer knows your login.");
    await elsewhere.locator("summary", { hasText: "Delete the account" }).click();
    await elsewhere.getByLabel("Its password").fill("battery staple");
    await button(elsewhere, "Delete the account").click();
    await answer(elsewhere, "Delete");
    await sees(elsewhere, "Ann is deleted.");
    await button(elsewhere, "Register").waitFor();
  },
);

scenario("two tabs are one guest, whose choice of car outlasts a reload", async (server, open) => {
  const idle = await open();
  await button(idle, "Race bots").waitFor();
  const { link } = await (await server.guest()).call("POST", "matches", { game: "road", seats: 2 });
  const page = await idle.context().newPage();
  await page.goto(link);
  await page.getByLabel("Car").selectOption("A stock van");
  await takeSeat(page, "Ann");
  await sees(page, /in a van/);
  await idle.getByRole("link", { name: "Wasteland" }).click();
  await button(idle, "Crew").click();
  await button(idle, "In a match").waitFor();
  await page.reload();
  await button(page, "Leave").waitFor();
  assert.equal(await page.getByLabel("Car").locator(":checked").innerText(), "A stock van");
});

scenario("Create takes choices that were made since the last frame", async (server, open) => {
  const page = await open();
  await button(page, "Create").waitFor();
  await page.evaluate(() => new Promise((stopped) => (window.requestAnimationFrame = stopped)));
  await page.getByLabel("Game").selectOption("Raid");
  await page.getByLabel("Time for a turn").selectOption("A day");
  const sent = page.waitForRequest(
    (each) => each.method() === "POST" && /matches$/.test(each.url()),
  );
  await button(page, "Create").click();
  const { game, turn_ms } = (await sent).postDataJSON();
  assert.deepEqual({ game, turn_ms }, { game: "raid", turn_ms: 86_400_000 });
});
