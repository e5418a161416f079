// The form for a new match, whose fields the server gives and narrows as they are filled in.

import { client, inWords, update } from "../app.js";
import { el, h } from "../dom.js";
import { form, input, select, textOf } from "../widgets.js";
import { Failure } from "../turnpike.js";
import { title } from "../words.js";
import { start } from "./start.js";
/** @import { ServedGame } from "../games.js" */
/** @import { Field, Form } from "../protocol.js" */

/** @param {unknown} one @param {unknown} other */
const isSame = (one, other) => JSON.stringify(one ?? null) === JSON.stringify(other ?? null);

/** A larger file is cut here, and the server then says that it is too large. */
const FILE_BYTES_READ = 129 * 1024;
/** What is chosen in a field that waits for the player's own file. */
const OWN_FILE = Symbol();

/**
 * Renders the fields that apply, and returns their values too. A null value is left out.
 * @param {Field[]} fields @param {Map<string, unknown>} chosen By key. It outlives a change of fields.
 * @param {Map<string, { content?: unknown, fault?: string }>} files What has been read for a field.
 */
function fieldset(fields, chosen, files) {
  /** @type {Record<string, any>} */
  const values = {};
  /** @type {string | undefined} */
  let fault;
  const controls = fields.map(({ key, label, when = {}, takes_a_file, ...field }) => {
    const applies = Object.entries(when).every(([other, wanted]) =>
      wanted.some((each) => isSame(each, values[other])),
    );
    if (!applies) return null;
    const choices = field.values.map(
      (each) => /** @type {[any, string]} */ ([each.value, each.label]),
    );
    if (takes_a_file) choices.push([OWN_FILE, "From a file…"]);
    const [value] =
      choices.find(([each]) => each === chosen.get(key)) ??
      choices.find(
        ([each]) => chosen.has(key) && each !== OWN_FILE && isSame(each, chosen.get(key)),
      ) ??
      choices[field.default];
    const file = value === OWN_FILE && (files.get(key) ?? { fault: "Choose a TOML file." });
    fault ||= file ? file.fault : undefined;
    if (file ? file.content : value !== null) values[key] = file ? file.content : value;
    /** @param {{ target: HTMLInputElement }} event */
    const onchange = async ({ target }) => {
      if (target.files?.[0]) files.set(key, await read(target.files[0]));
      update();
    };
    // Emptied first, so that the same file can be chosen again once it has been mended.
    const onclick = (/** @type {{ target: HTMLInputElement }} */ { target }) => {
      target.value = "";
      files.delete(key);
    };
    return [
      select(label, choices, value, (next) => (chosen.set(key, next), files.delete(key))),
      file && el("div.row", input(`${label} file`, { type: "file", onchange, onclick })),
    ];
  });
  return { values, controls, fault };
}

/** @param {File} file */
async function read(file) {
  try {
    const text = await textOf(file.slice(0, FILE_BYTES_READ));
    return { content: await client.call("POST", "toml", { text }) };
  } catch (error) {
    const isHuge = error instanceof Failure && error.code === "too_large";
    const cause = isHuge ? "it is not a TOML file of at most 128 KiB" : inWords(error);
    return { fault: `Cannot read ${file.name}: ${cause}` };
  }
}

/** @param {ServedGame[]} games */
export function newMatchForm(games) {
  /** @param {ServedGame} game */
  const blank = (game) => ({
    game,
    fields: game.info.form,
    chosen: { options: new Map(), settings: new Map() },
    files: new Map(),
    /** The choices that the server was last asked about, and why it refused them. */
    asked: "",
    refusal: "",
  });
  let state = blank(games[0]);
  /** Most visits to the lobby leave the form alone, and need not make the server try its values. */
  let isInUse = false;
  const use = () => ((isInUse = true), update());

  /** @param {{ options: object, players: number }} choices */
  async function narrow(choices) {
    const [own, asked] = [state, JSON.stringify(choices)];
    if (asked === own.asked) return;
    [own.asked, own.refusal] = [asked, ""];
    try {
      /** @type {Form} */
      const fields = await client.call("POST", `games/${own.game.name}/form`, choices);
      if (asked === own.asked) own.fields = fields;
    } catch (error) {
      // After any other failure, Create is still worth a try.
      const isFinal = error instanceof Failure && error.code === "invalid_options";
      if (asked === own.asked && isFinal) own.refusal = error.message;
    }
    update();
  }

  return () => {
    const { game, fields, chosen, files } = state;
    const options = fieldset(fields.options, chosen.options, files);
    const settings = fieldset(fields.settings, chosen.settings, files);
    const { players, ...rest } = settings.values;
    if (isInUse) void narrow({ options: options.values, players });
    const seats = players + rest.bots;
    const request = { ...rest, game: game.name, seats, options: options.values };
    const fault = options.fault || state.refusal;
    const whole = form(
      "form.fields",
      () => start(request, { showsStakes: game.hasStakes }),
      select(
        "Game",
        games.map((each) => [each, title(each.name)]),
        game,
        (next) => (state = blank(next)),
      ),
      options.controls,
      settings.controls,
      h("button.primary", { disabled: Boolean(fault) }, "Create"),
      fault && h("p.row.bad", { role: "alert" }, fault),
    );
    return h("div", { onchange: use, onpointerover: use, onkeyup: use }, whole);
  };
}
