// The package as a TypeScript and React developer uses it.

import assert from "node:assert/strict";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, Server } from "../browser/harness/server.js";
import { button, launch, sees, visit } from "../browser/harness/visitor.js";
import { install, newProject, run } from "./project.js";

const [project, browser] = await Promise.all([newProject(), launch()]);
after(() => browser.close());

async function serve(context, ...flags) {
  const server = await Server.start(["turnpike-server", ...flags]);
  context.after(() => server.stop());
  return server;
}

/** Bundles a page into a folder for `--web-dir`. */
async function site(name, source) {
  const folder = join(project.folder, name);
  await mkdir(folder);
  await project.write(
    `${name}/index.html`,
    '<div id="root"></div><script type="module" src="page.js"></script>',
  );
  const start = `import React, { StrictMode } from "react"; import { createRoot } from "react-dom/client";`;
  const end = `createRoot(document.getElementById("root")).render(<StrictMode><App /></StrictMode>);`;
  await project.bundle(start + source + end, "browser", join(folder, "page.js"));
  return folder;
}

test("one command makes a project that installs, passes its test and is played", async (context) => {
  await project.tool("new", "../my-game");
  const folder = join(project.folder, "../my-game");
  await assert.rejects(project.tool("new", "../my-game"), /not empty/);
  await install(folder);
  assert.match(await run(folder, "npm", "test"), /my-game passes/);
  const page = await visit(
    browser,
    (await serve(context, "--games", join(folder, "games"))).url,
    undefined,
    assert.fail,
  );
  await button(page, "Play against bots").first().click();
  const before = await page.getByText(/Sticks left: \d/).innerText();
  await button(page, "Take 1").click();
  await page.getByText(before).waitFor({ state: "detached" });
});

test("the types infer a game's state, orders and view, and refuse what does not fit", async () => {
  await project.write(
    "types.ts",
    `import { Client } from "turnpike";
    import { fromBoardgame } from "turnpike/boardgame";
    import { Turnpike } from "turnpike/boardgame-client";
    import { defineGame, type StateOf } from "turnpike/game";
    import { useMatch } from "turnpike/react";

    const game = defineGame({
      name: "pot", seats: [1, 2], types: {} as { orders: { add: number } },
      setup: () => ({ pot: 0, secret: "x" }),
      status: ({ state }) => (state.pot > 5 ? { scores: [1] } : { waiting: [0] }),
      // @ts-expect-error
      check: ({ orders }) => orders.take,
      resolve({ state, moves }) {
        state.pot += moves[0].orders?.add ?? 0;
        // @ts-expect-error
        state.pot = "full";
      },
      view: ({ state }) => ({ pot: state.pot }),
      // @ts-expect-error
      bot: ({ view }) => ({ add: view.secret }),
    });
    export const union = defineGame({
      name: "dice", seats: 2, types: {} as { orders: { do: "bid"; count: number } | { do: "call" } },
      setup: () => ({ bid: 0 }), status: () => ({ waiting: [0] }), check() {}, resolve() {}, view: ({ state }) => state,
      bot: ({ view }) => (view.bid > 2 ? { do: "call" } : { do: "bid", count: 3 }),
      choices: () => [{ label: "Call", orders: { do: "call" } }],
    });
    export const state: StateOf<typeof game> = { pot: 1, secret: "" };
    const { view, order } = useMatch<typeof game>(new Client("http://localhost"), "CODE");
    order({ add: view?.pot ?? 0 });
    // @ts-expect-error
    order({ add: "1" });
    // @ts-expect-error
    view?.secret;
    export const others = [fromBoardgame({}, { turnMs: 1 }), Turnpike({ server: "localhost" })];`,
  );
  const flags = [
    "--strict",
    "--noEmit",
    "--target",
    "es2022",
    "--module",
    "nodenext",
    "--types",
    "node",
  ];
  await run(project.folder, join(ROOT, "node_modules/.bin/tsc"), "types.ts", ...flags).catch(
    ({ stdout }) => assert.fail(stdout),
  );
});

test("the client plays from Node, and the hook from React across a crash", async (context) => {
  const folder = await site(
    "hook",
    `import { Client } from "turnpike"; import { useMatch } from "turnpike/react";
    const query = new URLSearchParams(location.search);
    function App() {
      const { view, isAwaited, order, error, events, link } = useMatch(new Client(location.origin, query.get("token")), query.get("code"));
      return <><p>{link}, {view?.coins[0]} coins, {events.length} events</p><p>{error}</p>
        {[5, 99].map((bid) => <button key={bid} disabled={!isAwaited} onClick={() => order({ bid })}>Bid {bid}</button>)}</>;
    }`,
  );
  const server = await serve(
    context,
    "--games",
    join(ROOT, "examples/scripts"),
    "--web-dir",
    folder,
  );
  const ann = await server.guest();
  const { code } = await ann.call("POST", "matches", { game: "bids", seats: 2 });
  await ann.call("POST", `matches/${code}/seats`);
  await project.write(
    "bot.js",
    `import { Client } from "turnpike";
    const client = new Client("${server.url}");
    client.token = (await client.call("POST", "guests")).token;
    await client.call("POST", "matches/${code}/seats");
    const connection = client.follow("${code}", {
      hear({ type, turn }) {
        if (type === "prompt") connection.submit({ type: "orders", turn, orders: { bid: 1 } });
        if (type === "resolved" && turn === 2) connection.close();
      },
    });`,
  );
  const bot = run(project.folder, process.execPath, "bot.js");
  const page = await visit(
    browser,
    `${server.url}/?token=${ann.token}&code=${code}`,
    undefined,
    assert.fail,
  );
  await button(page, "Bid 99").click();
  await sees(page, "bid 0 to 12 coins");
  await button(page, "Bid 5").click();
  await sees(page, "up, 7 coins, 1 events");
  await server.crash();
  await sees(page, "lost");
  await button(page, "Bid 5").click();
  await server.run();
  await sees(page, "up, 2 coins, 2 events");
  await bot;
});

test("a boardgame.io React board connects by one line, and keeps its seat over a reload", async () => {
  const folder = await site(
    "board",
    `import { Client } from "boardgame.io/react"; import { Turnpike } from "turnpike/boardgame-client";
    import game from "./src/climb.js";
    const Board = ({ G, moves, playerID }) => <button onClick={() => moves.step({ size: 2 })}>{playerID} sees {G.heights.join()}</button>;
    const Climb = Client({ game, board: Board, debug: false, multiplayer: Turnpike() });
    const App = () => <><Climb playerID="0" /><Climb playerID="1" /></>;`,
  );
  const server = await project.serve(["climb"], "--web-dir", folder);
  const page = await visit(browser, server.url, undefined, assert.fail);
  await button(page, "1 sees 0,0").click();
  await sees(page, "0 sees 0,2");
  await page.reload();
  await button(page, "1 sees 0,2").click();
  await sees(page, "0 sees 0,4");
});
