// Shows any game's view and events, and takes its orders, as JSON.

import { client, notify, update } from "../app.js";
import { h, memo } from "../dom.js";
import { waitingText, nameOf } from "../match/parts.js";
import { Plan } from "../match/plan.js";
import { form, input, log, panel } from "../widgets.js";
import { ending, ordinal, title } from "../words.js";
/** @import { GameScreen, MatchContext } from "../games.js" */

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
const collapsible = (label, value) =>
  h("details.aside", { key: label }, h("summary", {}, label), shown(value));

/** @param {MatchContext} context @returns {GameScreen} */
export function plainScreen(context) {
  const { playback, match } = context;
  const plan = new Plan(context, () => /** @type {unknown} */ (undefined));
  const [sceneOnce, shapeOnce] = [memo(), memo()];
  /** @type {unknown} */
  let shape;
  if (context.seat !== null)
    void client
      .call("GET", `games/${match.game}/schemas/orders`)
      .then(
        (found) => (shape = found),
        (error) => notify(error.message),
      )
      .then(update);

  /** @param {Record<string, string>} fields */
  function send({ orders }) {
    try {
      plan.orders = JSON.parse(orders);
    } catch (error) {
      return notify(`That is not JSON: ${error instanceof Error ? error.message : error}`);
    }
    notify("");
    plan.commit();
  }

  function status() {
    if (!plan.isStored) return "Sending…";
    if (plan.ready) return `Ordered ${JSON.stringify(plan.orders)}. ${waitingText(context)}`;
    return context.waiting.includes(context.seat ?? -1) ? "Your move." : waitingText(context);
  }

  function render() {
    const played = playback.turns.slice(Math.max(0, playback.index - TURNS_LOGGED), playback.index);
    const lines = played.flatMap(({ turn, events }) =>
      events.map((event) => ({ text: `${turn} ${JSON.stringify(event)}` })),
    );
    const seats = context.match.seats.map(({ seat, name }) => {
      const draft = plan.allies.has(seat) && h("code", {}, JSON.stringify(plan.allies.get(seat)));
      return h(
        "li",
        {},
        `${seat} `,
        h("bdi", {}, name),
        seat === context.seat && " (you)",
        " ",
        draft,
      );
    });
    const orders = context.seat !== null && [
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
      shape !== undefined && shapeOnce([], () => collapsible("The schema of orders", shape)),
    ];
    return h(
      "div.plain",
      {},
      panel(
        "View",
        shown(playback.viewBefore(playback.index)),
        context.scene !== null && sceneOnce([], () => collapsible("The scene", context.scene)),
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
    headline: () =>
      `${title(match.game)} · after turn ${playback.turns[playback.index - 1]?.turn ?? 0}`,
    onMessage: (message) => plan.onMessage(message),
    key: () => false,
    result: ({ reason, standings }) => [
      h("h2", {}, ending(reason)),
      standings.map(({ seat, place, won }) =>
        h("p", {}, `${ordinal(place)} `, h("bdi", {}, nameOf(context, seat)), won && " wins"),
      ),
    ],
    close: () => plan.close(),
  };
}
