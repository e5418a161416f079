// Logging in through a real provider of OpenID Connect.

import assert from "node:assert/strict";
import { after } from "node:test";
import { Provider } from "./harness/provider.js";
import { scenario } from "./harness/scenario.js";
import { button, clientOf, codeOf, seatIn, sees } from "./harness/visitor.js";

const provider = await Provider.start();
after(() => provider.stop());
const CONFIGURED = ["turnpike-server", "--config", provider.config];

async function press(page, label, user) {
  provider.user = user;
  page.allowedOrigins.push(provider.issuer);
  await button(page, label).click();
}

const accountOf = async (page) => (await clientOf(page)).call("GET", "account");

scenario(
  "a guest logs in through a provider, keeps their seat, and finds it from a terminal",
  async (server, open) => {
    provider.register(server);
    const page = await seatIn(server, open, { game: "road", seats: 2 });
    await sees(page, "Leave");
    const [guest, code] = [await accountOf(page), codeOf(page)];
    await page.goto(`${server.url}/?account`);
    await press(page, "Log in with Club", undefined);
    await sees(page, "Club did not log you in.");
    await press(page, "Log in with Club", { sub: "1", preferred_username: "annie" });
    await sees(page, "You are logged in as Ann.");
    assert.equal(page.url(), `${server.url}/?account`);
    assert.deepEqual(await accountOf(page), { ...guest, guest: false, outside: true });

    const terminal = server.terminal("login --with club");
    const address = await terminal.shows(/http:[^]+?(?=\s+Then type)/);
    const back = await provider.follow(address.replace(/\s/g, ""));
    terminal.type(`${(await (await fetch(back)).text()).match(/\b[0-9A-Z]{8}\b/)}\r`);
    await terminal.shows(/Ann/);
    await server.terminal("matches --mine").shows(new RegExp(code));
  },
  CONFIGURED,
);

scenario(
  "a first outside login needs an invitation, and a link of someone else's logs nobody in",
  async (server, open) => {
    provider.register(server);
    const [page, user] = [await open(), { sub: "2", name: "<img src=x>" }];
    await press(page, "Log in with Club", user);
    await sees(page, /only by invitation/);
    const [invitation] = server.command("invite").match(/\?invitation=\w+/);
    await page.goto(`${server.url}/${invitation}`);
    await press(page, "Join with Club", user);
    await sees(page, "Take your turn.");
    await sees(page, "You are logged in as <img src=x>.");
    assert.equal(page.url(), `${server.url}/`);

    const { url } = await (await clientOf(page)).call("POST", "logins", { provider: "Club" });
    const victim = await open(await provider.follow(url));
    await sees(victim, /not begun in this tab/);
    await sees(victim, "Members only");
  },
  [...CONFIGURED, "--signups", "invite"],
);
