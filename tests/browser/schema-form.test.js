// The form that is built from a schema, for the shapes that `schemars` gives Rust's types.

import assert from "node:assert/strict";
import { scenario } from "./harness/scenario.js";
import { button, seatIn } from "./harness/visitor.js";

const integer = { type: "integer" };
const object = (properties, required = Object.keys(properties)) => ({
  type: "object",
  properties,
  required,
});
const tag = (name) => object({ do: { type: "string", const: name } });
const ref = (name) => ({ $ref: `#/$defs/${name}` });

const SCHEMA = {
  oneOf: [
    { type: "string", enum: ["wait", "run_away"] },
    { ...ref("Square"), ...tag("fire") },
    { ...ref("Gift"), ...tag("give") },
    object({ path: { type: "array", items: { type: "array", prefixItems: [integer, integer] } } }),
    object(
      {
        do: { const: "trade" },
        note: { type: ["string", "null"] },
        goods: { type: "object", additionalProperties: integer },
        all: { type: "boolean" },
      },
      ["do", "goods"],
    ),
    object({ twice: { $ref: "#" } }),
  ],
  $defs: {
    Square: object({ x: integer, y: integer }),
    Gift: {
      oneOf: [
        object({ kind: { const: "coin" } }),
        object({ kind: { const: "card" }, to: ref("Seat") }),
      ],
    },
    Seat: integer,
  },
};

scenario(
  "every shape of orders can be given without typing JSON",
  async (server, open) => {
    const page = await seatIn(server, open, { game: "heist", seats: 2, bots: 1 });
    await button(page, "Send").waitFor();
    await page.route("**/schemas/orders", (route) => route.fulfill({ json: SCHEMA }));
    let onOrders;
    page.on("websocket", (socket) =>
      socket.on(
        "framesent",
        ({ payload }) => payload.includes('"orders"') && onOrders(JSON.parse(payload).orders),
      ),
    );
    await page.reload();
    const field = (label) => page.getByLabel(label, { exact: true });
    const choose = (nth, name) => page.locator("form.orders select").nth(nth).selectOption(name);
    async function sends(orders) {
      const sent = new Promise((heard) => (onOrders = heard));
      await button(page, "Send").click();
      assert.deepEqual(await sent, orders);
    }

    await choose(0, "Run Away");
    await sends("run_away");
    await choose(0, "Fire");
    await field("X").fill("1");
    await field("Y").fill("2");
    await sends({ do: "fire", x: 1, y: 2 });
    await choose(0, "Give");
    await choose(1, "Card");
    await choose(2, "Bot 2");
    await sends({ do: "give", kind: "card", to: 1 });
    await choose(0, "Path");
    await button(page, "Add to Path").click();
    await field("Path 1 1").fill("3");
    await field("Path 1 2").fill("4");
    await sends({ path: [[3, 4]] });
    await choose(0, "Trade");
    await sends({ do: "trade", goods: {}, all: false });
    await field("Set note").check();
    await field("Note").fill("<b>");
    await button(page, "Add to Goods").click();
    await field("Name").fill("salt");
    await field("Value").fill("5");
    await sends({ do: "trade", note: "<b>", goods: { salt: 5 }, all: false });
    await choose(0, "Twice");
    await sends({ twice: "wait" });
  },
  ["heist"],
);
