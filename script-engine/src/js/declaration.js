// Checks the shape of a script's game, and lists what it declares. `load.rs` reads the result.

() => {
  const REQUIRED = ["setup", "status", "check", "resolve", "view"];
  const OPTIONAL =
    `scene checkClock keepSeats views secrets scramble merge standings team isDecided hasPlayed
    isRanked feats shares bot botWithState upgrade timeLeft charge isInstant resolveInstant mayUndo preview
    answer choices narrate ending`.split(/\s+/);
  /** Each group's required functions, and its optional ones. @type {Record<string, [string[], string[]]>} */
  const GROUPS = {
    home: [
      ["found", "look"],
      ["roster", "act", "enter", "suggest", "warning", "stakes", "settle", "changes"],
    ],
    world: [["create", "view"], ["advance"]],
    parties: [["announce"], ["choose", "admit"]],
  };
  const NEEDS = {
    isInstant: "resolveInstant",
    resolveInstant: "isInstant",
    charge: "timeLeft",
    world: "home",
  };
  const DEFAULTS = {
    version: 1,
    about: "",
    summarised: [],
    revealsReplay: false,
    takesOrdersOutOfTurn: false,
    ranksResignedLast: true,
    turnsMax: 100_000,
    cooperative: false,
    oneView: false,
    answersAreHints: true,
    reuseModule: false,
    looseJson: false,
    checkByPlaying: false,
    turnMs: 30_000,
    cpuMs: 1000,
  };
  const OTHERS = ["name", "seats", "fields", "quickMatch", "schemas"];

  /** @param {unknown} holds @param {string} why */
  function ensure(holds, why) {
    if (!holds) throw why;
  }

  /** A game may have helpers of its own, but a misspelt name would silently do nothing. @param {object} owner @param {string[]} names */
  function checkSpelling(owner, names) {
    const plain = (/** @type {string} */ name) => name.replaceAll("_", "").toLowerCase();
    for (const key of Object.keys(owner).filter((key) => !names.includes(key))) {
      const meant = names.find((name) => plain(name) === plain(key));
      ensure(!meant, `\`${key}\` must be written \`${meant}\``);
    }
  }

  /** @param {any} owner @param {string} prefix @param {string[]} required @param {string[]} optional @returns {[string, number][]} */
  function linesOf(owner, prefix, required, optional) {
    const present = [...required, ...optional.filter((name) => owner[name] !== undefined)];
    for (const name of present)
      ensure(typeof owner[name] === "function", `\`${prefix}${name}\` must be a function`);
    return present.map((name) => [prefix + name, owner[name].lineNumber ?? 1]);
  }

  /** In the form that clients are sent. @param {any} field */
  function fieldOf({ key, label = key, values, default: chosen, when, takesAFile }) {
    ensure(
      Array.isArray(values) && values.length > 0,
      `the field \`${key}\` needs a list of \`values\``,
    );
    /** @type {{ value: unknown }[]} */
    const offered = values.map((/** @type {any} */ each) =>
      each?.label ? each : { value: each, label: String(each) },
    );
    const index = chosen === undefined ? 0 : offered.findIndex(({ value }) => value === chosen);
    ensure(index >= 0, `the \`default\` of the field \`${key}\` must be one of its \`values\``);
    return { key, label, values: offered, default: index, when, takes_a_file: takesAFile };
  }

  /** @param {any} game */
  return (game) => {
    ensure(typeof game === "object" && game, "its default export must be an object");
    ensure(
      game.status || !(game.moves || game.phases),
      "it looks like a boardgame.io game, so export `fromBoardgame(game)` from turnpike/boardgame",
    );
    checkSpelling(game, [
      ...REQUIRED,
      ...OPTIONAL,
      ...OTHERS,
      ...Object.keys({ ...GROUPS, ...DEFAULTS }),
    ]);
    ensure(typeof game.name === "string", "it needs a `name`");
    const seats = typeof game.seats === "number" ? [game.seats, game.seats] : game.seats;
    ensure(seats?.length === 2, "it needs `seats`: the fewest and the most, as in [2, 4]");
    for (const [one, other] of Object.entries(NEEDS))
      ensure(!game[one] || game[other], `\`${one}\` needs \`${other}\` too`);
    ensure(!(game.cpuMs < 1 || game.cpuMs > 30_000), "`cpuMs` must be from 1 to 30000");
    const isTimeComputed = typeof game.turnMs === "function";
    const lines = linesOf(game, "", REQUIRED, isTimeComputed ? [...OPTIONAL, "turnMs"] : OPTIONAL);
    for (const [group, names] of Object.entries(GROUPS).filter(([group]) => game[group])) {
      checkSpelling(game[group], names.flat());
      lines.push(...linesOf(game[group], `${group}.`, ...names));
    }
    return {
      ...Object.fromEntries(
        Object.entries(DEFAULTS).map(([key, usual]) => [key, game[key] ?? usual]),
      ),
      ...(isTimeComputed && { turnMs: null }),
      name: game.name,
      seats,
      functions: lines.map(([name]) => name),
      lines: Object.fromEntries(lines),
      fields: (game.fields ?? []).map(fieldOf),
      quickMatch: game.quickMatch && { label: "Play", bots: 0, options: {}, ...game.quickMatch },
      schemas: { options: {}, orders: {}, scene: {}, view: {}, ...game.schemas },
    };
  };
};
