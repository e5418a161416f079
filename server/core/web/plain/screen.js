// Shows any game: its view and events as JSON, its log, its choices as buttons, and a form for its orders.

import { client, notify, update } from "../app.js";
import { el, h, memo } from "../dom.js";
import { ask } from "../input.js";
import { TOO_LATE, waitingText } from "../match/parts.js";
import { Plan } from "../match/plan.js";
import { aside, button, form, input, log, panel } from "../widgets.js";
import { jsonBlock } from "./json.js";
import { schemaForm } from "./schema-form.js";
/** @import { GameModule, MatchContext } from "../games.js" */
/** @import { Choice } from "../protocol.js" */

const TURNS_LOGGED = 50;

/** @param {MatchContext} context @returns {ReturnType<GameModule["screen"]>} */
export function plainScreen(context) {
  const { playback, match } = context;
  const plan = new Plan(context, () => /** @type {unknown} */ (undefined));
  const [sceneOnce, schemaOnce] = [memo(), memo()];
  /** @type {unknown} */
  let schema;
  /** @type {ReturnType<typeof schemaForm> | undefined} */
  let fields;
  const names = match.seats.map(({ name }) => name ?? "?");
  /** @type {Choice[]} */
  let choices = [];
  let hasHadChoices = false;
  if (context.seat !== null)
    void client
      .call("GET", `games/${match.game}/schemas/orders`)
      .then(
        (found) => ([schema, fields] = [found, schemaForm(found, names, context.seat)]),
        (error) => notify(error.message),
      )
      .then(update);

  /** It stays the same across instant turns. */
  const waitBegan = () => context.prompt?.first_turn ?? plan.turn;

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
    const turn = waitBegan();
    const pick = async () =>
      (!question || (await ask(question, label))) && turn === waitBegan() && plan.commit(orders);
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
    const send = h("button.primary", { disabled: !plan.isOpen }, "Send");
    const byForm =
      fields &&
      form(
        "form.orders",
        () => (notify(""), plan.commit(fields?.value())),
        fields.render("Orders"),
        send,
      );
    const asText = {
      name: "orders",
      required: true,
      autocomplete: "off",
      autocapitalize: "off",
      spellcheck: "false",
    };
    const orders = context.seat !== null && [
      choices.length > 0 && h("div.choice-tree", { key: waitBegan() }, choices.map(choiceControl)),
      hasHadChoices ? aside("Other orders", byForm) : byForm,
      h("p", { role: "status" }, status()),
      aside(
        "For developers",
        form(
          "form.fields",
          sendJson,
          input("As JSON", asText),
          h("button", { disabled: !plan.isOpen }, "Send the JSON"),
        ),
        schema !== undefined &&
          schemaOnce([], () => aside("The schema of orders", jsonBlock(schema))),
      ),
    ];
    return el(
      "div.plain",
      panel(
        "View",
        jsonBlock(context.view),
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
    onMessage(message) {
      plan.onMessage(message);
      if (message.type === "prompt") choices = message.choices ?? [];
      if (message.type === "error" && message.code === "stale_turn") notify(TOO_LATE);
      hasHadChoices ||= choices.length > 0;
    },
    close: () => plan.close(),
  };
}
