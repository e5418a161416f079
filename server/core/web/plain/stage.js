// Shows any game's view and events, and takes its orders, as JSON.

import { client, tell, update } from "../app.js";
import { h, memo } from "../dom.js";
import { awaited, nameOf } from "../match/parts.js";
import { Plan } from "../match/plan.js";
import { form, input, log, panel } from "../widgets.js";
import { ending, ordinal, title } from "../words.js";
/** @import { Stage, Table } from "../games.js" */

const COLUMNS = 64;
const TURNS_LOGGED = 50;

/**
 * A value stays on one line if it is short.
 * @param {unknown} value @param {string} [indent] @returns {string}
 */
function laidOut(value, indent = "") {
  const line = JSON.stringify(value);
  if (indent.length + line.length <= COLUMNS || typeof value !== "object" || !value) return line;
  const [inner, isList] = [`${indent}  `, Array.isArray(value)];
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return line;
  const parts = Object.entries(value).map(
    ([key, part]) => `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${laidOut(part, inner)}`,
  );
  return `${line.at(0)}\n${parts.join(",\n")}\n${indent}${line.at(-1)}`;
}

/** @param {unknown} value */
const shown = (value) => h("pre", {}, laidOut(value));

/** @param {string} label @param {unknown} value */
const folded = (label, value) =>
  h("details.aside", { key: label }, h("summary", {}, label), shown(value));

/** @param {Table} table @returns {Stage} */
export function plainStage(table) {
  const { story, match } = table;
  const plan = new Plan(table, () => /** @type {unknown} */ (undefined));
  const [sceneOnce, shapeOnce] = [memo(), memo()];
  /** @type {unknown} */
  let shape;
  if (table.seat !== null)
    void client
      .call("GET", `games/${match.game}/schemas/orders`)
      .then(
        (found) => (shape = found),
        (error) => tell(error.message),
      )
      .then(update);

  /** @param {Record<string, string>} fields */
  function send({ orders }) {
    try {
      plan.orders = JSON.parse(orders);
    } catch (error) {
      return tell(`That is not JSON: ${error instanceof Error ? error.message : error}`);
    }
    tell("");
    plan.commit();
  }

  function status() {
    if (!plan.isStored) return "Sending…";
    if (plan.ready) return `Ordered ${JSON.stringify(plan.orders)}. ${awaited(table)}`;
    return table.waiting.includes(table.seat ?? -1) ? "Your move." : awaited(table);
  }

  function render() {
    const played = story.turns.slice(Math.max(0, story.index - TURNS_LOGGED), story.index);
    const lines = played.flatMap(({ turn, events }) =>
      events.map((event) => ({ text: `${turn} ${JSON.stringify(event)}` })),
    );
    const seats = table.match.seats.map(({ seat, name }) => {
      const draft = plan.allies.has(seat) && h("code", {}, JSON.stringify(plan.allies.get(seat)));
      return h(
        "li",
        {},
        `${seat} `,
        h("bdi", {}, name),
        seat === table.seat && " (you)",
        " ",
        draft,
      );
    });
    const orders = table.seat !== null && [
      form(
        "form.fields",
        send,
        input("As JSON", {
          name: "orders",
          required: true,
          autocomplete: "off",
          autocapitalize: "off",
          spellcheck: "false",
        }),
        h("button.primary", { disabled: !plan.isOpen }, "Send"),
      ),
      h("p", { role: "status" }, status()),
      shape !== undefined && shapeOnce([], () => folded("The schema of orders", shape)),
    ];
    return h(
      "div.plain",
      {},
      panel(
        "View",
        shown(story.viewBefore(story.index)),
        table.scene !== null && sceneOnce([], () => folded("The scene", table.scene)),
      ),
      h(
        "div.stack",
        {},
        orders && panel("Orders", orders),
        panel("Seats", h("ul", {}, seats)),
        lines.length > 0 && panel("Events", log(lines)),
      ),
    );
  }

  return {
    render,
    headline: () => `${title(match.game)} · after turn ${story.turns[story.index - 1]?.turn ?? 0}`,
    hear: (message) => plan.hear(message),
    key: () => false,
    verdict: ({ reason, standings }) => [
      h("h2", {}, ending(reason)),
      standings.map(({ seat, place, won }) =>
        h("p", {}, `${ordinal(place)} `, h("bdi", {}, nameOf(table, seat)), won && " wins"),
      ),
    ],
    close: () => plan.close(),
  };
}
