// Replaces the built-in objects whose results would depend on the machine, and adds a few that
// packages expect.

/** @param {import("./host.js").Host} host */ (host) => {
  const global = /** @type {Record<string, any>} */ (globalThis);
  /** @param {object} target @param {Record<string, unknown>} values */
  function define(target, values) {
    for (const [key, value] of Object.entries(values))
      Object.defineProperty(target, key, { value, writable: true, configurable: true });
  }

  const { hypot } = host.math;
  define(Math, host.math);
  define(Math, {
    hypot: (/** @type {number[]} */ ...all) => all.reduce((sum, each) => hypot(sum, each), 0),
  });

  // Local time is UTC.
  const [SystemDate, dates] = [Date, /** @type {Record<string, any>} */ (Date.prototype)];
  const { parse, UTC } = SystemDate;
  const ZONE =
    /(z|gmt|utc?|[ecmp][sd]t|:\d\d(\.\d+)?\s*[+-]\d\d(:?\d\d)?|gmt[+-]\d+)\s*(\(.*\))?$/i;
  const ISO_DAY = /^[+-]?\d+(-\d\d){0,2}$/;
  const parseInUtc = (/** @type {unknown} */ given) => {
    const text = String(given).trim();
    if (ZONE.test(text) || ISO_DAY.test(text)) return parse(text);
    return parse(/\dT\d/.test(text) ? `${text}Z` : `${text} UTC`);
  };
  /** @param {[any, ...number[]]} parts @returns {Date | string} */
  function TurnDate(...parts) {
    if (!new.target) return String(new SystemDate(host.now()));
    const [first] = parts;
    const one = typeof first === "string" ? parseInUtc(first) : first;
    const time = [host.now(), one][parts.length] ?? (parts.length > 1 ? UTC(...parts) : one);
    return Reflect.construct(SystemDate, [time], new.target);
  }
  TurnDate.prototype = dates;
  define(TurnDate, { name: "Date", now: host.now, parse: parseInUtc, UTC });
  for (const name of Object.getOwnPropertyNames(dates))
    if (/^[gs]etUTC/.test(name)) dates[name.replace("UTC", "")] = dates[name];
  for (const name of Object.getOwnPropertyNames(dates))
    if (/^to(Locale)?(Date|Time)?String$/.test(name)) dates[name] = dates.toUTCString;
  define(dates, {
    constructor: TurnDate,
    getTimezoneOffset: () => 0,
    getYear: undefined,
    setYear: undefined,
  });

  // These cannot be interrupted, and `cells[orders.at] = 1` can make an array of billions of holes.
  const LENGTH_MAX = 2 ** 22;
  const arrays = /** @type {Record<string, any>} */ (Array.prototype);
  /** @param {any} array */
  function checkLength(array) {
    if (array?.length > LENGTH_MAX)
      throw new RangeError(`an array has ${array.length} items, and the limit is ${LENGTH_MAX}`);
  }
  for (const name of "concat copyWithin flat flatMap join reverse shift slice sort splice toLocaleString unshift".split(
    " ",
  )) {
    const [original, takesArrays] = [arrays[name], name === "concat"];
    define(arrays, {
      /** @param {unknown[]} given */
      [name](...given) {
        if (/** @type {any} */ (this).length > LENGTH_MAX) checkLength(this);
        if (takesArrays) given.forEach(checkLength);
        return Reflect.apply(original, this, given);
      },
    });
  }

  /** For packages that make ids. @param {Uint8Array} array */
  function getRandomValues(array) {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (let index = 0; index < bytes.length; index++) bytes[index] = host.below(256);
    return array;
  }

  /** @param {any} value @param {Map<unknown, unknown>} copies @returns {any} */
  function copy(value, copies) {
    if (typeof value === "function") throw new TypeError("a function cannot be cloned");
    if (typeof value !== "object" || value === null) return value;
    if (copies.has(value)) return copies.get(value);
    if (value instanceof SystemDate) return new SystemDate(value);
    if (ArrayBuffer.isView(value)) return /** @type {Uint8Array} */ (value).slice();
    const Kind = [Map, Set, Array].find((kind) => value instanceof kind) ?? Object;
    const clone = Reflect.construct(Kind, Kind === Array ? [value.length] : []);
    copies.set(value, clone);
    if (Kind === Map)
      for (const [key, item] of value) clone.set(copy(key, copies), copy(item, copies));
    else if (Kind === Set) for (const item of value) clone.add(copy(item, copies));
    else for (const key of Object.keys(value)) setOwn(clone, key, copy(value[key], copies));
    return clone;
  }

  /** @param {any} target @param {string} key @param {unknown} value */
  function setOwn(target, key, value) {
    if (key !== "__proto__") target[key] = value;
    else
      Object.defineProperty(target, key, {
        value,
        writable: true,
        enumerable: true,
        configurable: true,
      });
  }

  /** @param {unknown} value */
  function shown(value) {
    try {
      return typeof value === "object" && !(value instanceof Error)
        ? JSON.stringify(value)
        : String(value);
    } catch {
      return "(a value that JSON cannot hold)";
    }
  }
  const log = (/** @type {unknown[]} */ ...all) =>
    void (host.isLogged() && host.log(all.map(shown).join(" ")));
  const LEVELS = ["log", "info", "debug", "warn", "error", "trace", "dir", "table", "assert"];
  const SILENT = ["group", "groupCollapsed", "groupEnd", "time", "timeEnd", "count", "clear"];

  define(global, {
    Date: TurnDate,
    crypto: { getRandomValues },
    structuredClone: (/** @type {unknown} */ value) => copy(value, new Map()),
    console: Object.fromEntries([
      ...LEVELS.map((name) => [name, log]),
      ...SILENT.map((name) => [name, () => {}]),
    ]),
    process: { env: { NODE_ENV: "production" } },
  });
  for (const name of ["Atomics", "SharedArrayBuffer", "queueMicrotask"]) delete global[name];
  // Their setters keep a value in the runtime, where freezing does not reach.
  define(Error, { stackTraceLimit: 10, prepareStackTrace: undefined });
};
