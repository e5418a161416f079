import assert from "node:assert/strict";
import { scenario } from "../../../../tests/browser/harness/scenario.js";
import {
  button,
  codeOf,
  link,
  reachTurn,
  resign,
  seatIn,
  sees,
} from "../../../../tests/browser/harness/visitor.js";

/** As `jump.toml`. */
const JUMP = {
  circuit: {
    width: 20,
    finish: [-150, 0],
    corners: [
      { at: [-60, 0], height: 6 },
      ...[
        [200, 0],
        [200, 80],
        [-240, 80],
        [-240, 0],
      ].map((at) => ({ at })),
    ],
    ramps: [{ along: 70, size: [14, 22], height: 3.4 }],
  },
};

async function floorIt(page, from, to) {
  for (let turn = from; turn < to; turn++) {
    await reachTurn(page, turn);
    await page.keyboard.press("g");
    await page.keyboard.press("Enter");
  }
  await reachTurn(page, to);
}

scenario(
  "a jump is foreseen, flown, ends on the roof, and plays again in the replay",
  async (server, open) => {
    const options = { track: JUMP, chassis: "van" };
    const page = await seatIn(server, open, { game: "road", seats: 1, seed: "jump", options });
    const gauge = page.locator(".slide");
    await floorIt(page, 1, 4);
    assert.match(await gauge.innerText(), /↗ \d+% · Tilt 0°/);
    let turn = 4;
    const untilThe = async (locator, pattern) => {
      while (!pattern.test(await locator.innerText())) {
        assert.ok(turn < 20, `never saw ${pattern}`);
        const previewed = page.receives(
          (message) => message.type === "preview" && message.turn === turn,
        );
        await floorIt(page, turn, ++turn);
        await previewed;
      }
    };
    const status = page.locator(".dashboard .status");
    await untilThe(status, /ROLL-OVER/);
    await untilThe(gauge, /In the air \d\.\d m/);
    await untilThe(gauge, /On its roof/);
    await sees(page, /OVERTURNED: Your crew needs \d s/);
    const onItsRoof = turn;
    await untilThe(gauge, /Tilt 0°/);
    await resign(page);
    await link(page, "Replay").waitFor();

    await page.goto(`${server.url}/m/${codeOf(page)}?turn=${onItsRoof}`);
    await sees(page, "On its roof");
    await page.getByText("Log", { exact: true }).click();
    for (const words of ["#1 lands hard", "#1 rolls over"]) await sees(page, words);
  },
);

scenario(
  "the page's ground is the server's, and its camera stays above it",
  async (server, open) => {
    const page = await open();
    for (const [mode, track] of [
      ["race", "ridge"],
      ["race", "speedway"],
      ["arena", "dunes"],
    ]) {
      const request = {
        game: "road",
        seats: 2,
        bots: 2,
        min_turn_ms: 0,
        seed: "ground",
        options: { mode, track, max_turns: 30 },
      };
      const { link: address, code } = await (await server.guest()).call("POST", "matches", request);
      await page.goto(address);
      await link(page, "Replay").or(page.getByLabel("Timeline")).waitFor();
      const [{ scene }, ...lines] = await server.replay(code);
      const cars = lines
        .filter((line) => line.type === "turn")
        .flatMap((line) => line.view.vehicles);
      const { error, clearance } = await page.evaluate(
        async ({ scene, cars }) => {
          const { Land } = await import("/web/games/road/render/land.js");
          const { Hills } = await import("/web/games/road/terrain/hills.js");
          const hills = new Hills(new Land(scene), scene.terrain, []);
          const places = cars.map(({ x, y, z }) => ({ x: x / 1000, y: y / 1000, z: z / 1000 }));
          const errors = places.map(({ x, y, z }) => Math.abs(hills.relief.height(x, y) - z));
          const clearances = places.flatMap((place) =>
            [0, 1, 2, 3, 4, 5].flatMap((yaw) =>
              [7, 21, 60, 200, 600].map((distance) => {
                const { eye } = hills.pen(null, 1, 1, { ...place, yaw, tilt: -0.02, distance });
                return eye.z - hills.relief.height(eye.x, eye.y);
              }),
            ),
          );
          return { error: Math.max(...errors), clearance: Math.min(...clearances) };
        },
        { scene, cars: cars.filter((car) => !car.in_air) },
      );
      assert.ok(cars.length >= 20 && error < 0.02, `${track} is off by ${error} m`);
      assert.ok(clearance > 1, `on ${track} the camera is ${clearance} m above the ground`);
    }
  },
);

scenario("a cliff between two parts of a road is drawn", async (server, open) => {
  const corners = [
    [200, 0],
    [200, 14],
    [0, 14],
    [-200, 14],
    [-200, 0],
    [-100, 0],
  ].map((at, index) => ({ at, height: index === 2 ? 25 : 0 }));
  const options = { track: { circuit: { width: 10, corners } } };
  const page = await seatIn(server, open, { game: "road", seats: 1, options });
  await sees(page, "Tilt 0°");
  await floorIt(page, 1, 2);
});

/** Runs in the page. It listens to whatever is sent to the speakers. */
function listen() {
  const { connect } = AudioNode.prototype;
  window.loudest = 0;
  AudioNode.prototype.connect = function (to) {
    if (to instanceof AudioDestinationNode) {
      const meter = connect.call(this, new AnalyserNode(this.context));
      const samples = new Float32Array(meter.fftSize);
      setInterval(() => {
        meter.getFloatTimeDomainData(samples);
        window.volume = Math.max(...samples);
        window.loudest = Math.max(window.loudest, window.volume);
      }, 20);
    }
    return connect.call(this, to);
  };
}

scenario(
  "an engine is heard while a turn plays, and a mute outlasts a reload",
  async (server, open) => {
    const page = await seatIn(server, open, {
      game: "road",
      seats: 1,
      options: { mode: "practice" },
    });
    await reachTurn(page, 1);
    await page.addInitScript(listen);
    const fetched = [];
    page.on("request", (request) => fetched.push(request.url()));
    await page.reload();
    await floorIt(page, 1, 4);
    await page.waitForFunction(() => window.loudest > 0.02 && window.volume < 0.001);

    await page.keyboard.press("m");
    await page.reload();
    await floorIt(page, 4, 6);
    assert.equal(await button(page, "Sound").getAttribute("aria-pressed"), "false");
    assert.equal(await page.evaluate(() => window.volume), undefined);
    assert.deepEqual(
      fetched.filter((url) => url.includes("/terrain/")),
      [],
    );
  },
);
