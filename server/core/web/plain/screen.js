// Shows any game: its view and events as JSON, its log, and its choices as buttons.

import { client, notify, update } from "../app.js";
import { el, h, memo } from "../dom.js";
import { ask } from "../input.js";
import { waitingText, nameOf } from "../match/parts.js";
import { Plan } from "../match/plan.js";
import { aside, button, form, input, log, panel } from "../widgets.js";
import { ordinal, title } from "../words.js";
/** @import { GameScreen, MatchContext } from "../games.js" */
/** @import { Choice } from "../protocol.js" */

const COLUMNS = 64;
const TURNS_LOGGED = 50;

/**
 * A value stays on one line if it is short.
 * @param {unknown} value @param {string} [indent] @returns {string}
 */
function formatJson(value, indent = "") {
  const line = JSON.stringify(value);
  if (indent.length + line.length <= COLUMNS || typeof value !== "object" || !value) return line;
  const [inner, isList] = [`${indent}  `, Array.isArray(value)];
  if (Array.isArray(value) && value.every((item) => typeof item !== "object")) return line;
  const parts = Object.entries(value).map(
    ([key, part]) =>
      `${inner}${isList ? "" : `${JSON.stringify(key)}: `}${formatJson(part, inner)}`,
  );
  return `${line.at(0)}\n${parts.join(",\n")}\n${indent}${line.at(-1)}`;
}

/** @param {unknown} value */
const jsonBlock = (value) => el("pre", formatJson(value));

/** @param {MatchContext} context @returns {GameScreen} */
export function plainScreen(context) {
  const { playback, match } = context;
  const plan = new Plan(context, () => /** @type {unknown} */ (undefined));
  const [sceneOnce, schemaOnce] = [memo(), memo()];
  /** @type {unknown} */
  let schema;
  /** @type {Choice[]} */
  let choices = [];
  if (context.seat !== null)
    void client
      .call("GET", `games/${match.game}/schemas/orders`)
      .then(
        (found) => (schema = found),
        (error) => notify(error.message),
      )
      .then(update);

  /** @param {Record<string, string>} fields */
  function sendJson({ orders }) {
    notify("");
    try {
      plan.commit(JSON.parse(orders));
    } catch (error) {
      notify(`That is not JSON: ${error instanceof Error ? error.message : error}`);
    }
  }

  /** @param {Choice} choice @returns {import("../dom.js").Child} */
  function choiceControl({ label, note, about, barred, question, orders, choices: menu }) {
    const text = [label, note && el("span.quiet", ` ${note}`)];
    if (menu && !barred)
      return h(
        "details.aside",
        { key: label, open: choices.length === 1 && menu === choices[0].choices },
        el("summary", text),
        question,
        menu.map(choiceControl),
      );
    const { turn } = plan;
    const pick = async () =>
      (!question || (await ask(question, label))) && turn === plan.turn && plan.commit(orders);
    return el(
      "div.row",
      button(text, pick, { disabled: Boolean(barred) || !plan.isOpen }),
      el("span.quiet", barred ?? about),
    );
  }

  function status() {
    if (!plan.isStored) return "Sending…";
    if (plan.ready) return `Ordered ${JSON.stringify(plan.orders)}. ${waitingText(context)}`;
    return context.waiting.includes(context.seat ?? -1) ? "Your move." : waitingText(context);
  }

  function render() {
    const played = playback.turns.slice(Math.max(0, playback.index - TURNS_LOGGED), playback.index);
    const logs = played.flatMap((turn) => (turn.log ? [turn.log] : []));
    const events = played.map(({ turn, events }) =>
      events.map((event) => ({ text: `${turn} ${JSON.stringify(event)}` })),
    );
    const seats = context.match.seats.map(({ seat, name }) => {
      const draft = plan.allies.has(seat) && el("code", JSON.stringify(plan.allies.get(seat)));
      return el("li", `${seat} `, el("bdi", name), seat === context.viewer && " (you)", " ", draft);
    });
    const orders = context.seat !== null && [
      choices.length > 0 && h("div.choice-tree", { key: plan.turn }, choices.map(choiceControl)),
      form(
        "form.fields",
        sendJson,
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
      schema !== undefined &&
        schemaOnce([], () => aside("The schema of orders", jsonBlock(schema))),
    ];
    return el(
      "div.plain",
      panel(
        "View",
        jsonBlock(playback.viewBefore(playback.index)),
        context.scene !== null && sceneOnce([], () => aside("The scene", jsonBlock(context.scene))),
      ),
      el(
        "div.stack",
        orders && panel("Orders", orders),
        panel("Seats", el("ul", seats)),
        logs.length > 0 && panel("Log", log(logs)),
        events.flat().length > 0 && panel("Events", log(events, "Events")),
      ),
    );
  }

  return {
    render,
    headline() {
      const turn = playback.playing?.turn ?? (playback.turns.at(-1)?.turn ?? 0) + 1;
      const isOver = playback.isAtTheEnd && context.match.status === "over";
      return `${title(match.game)} · ${isOver ? "the end" : `turn ${turn}`}`;
    },
    onMessage(message) {
      plan.onMessage(message);
      if (message.type === "prompt") choices = message.choices ?? [];
    },
    key: () => false,
    result: ({ outcome, ending }) => [
      el("h2", ending),
      outcome.standings.map(({ seat, place, won }) =>
        el("p", `${ordinal(place)} `, el("bdi", nameOf(context, seat)), won && " wins"),
      ),
    ],
    close: () => plan.close(),
  };
}
