// Words and numbers as the page shows them.

/** A name from the wire, as in `max turns`. @param {string} name */
export const spelled = (name) => name.replaceAll("_", " ");

/** As in `Max Turns`. @param {string} name */
export const title = (name) => spelled(name).replace(/\b[a-z]/g, (letter) => letter.toUpperCase());

const ORDINALS = new Intl.PluralRules("en", { type: "ordinal" });
/** @type {Record<string, string | undefined>} */
const SUFFIXES = { one: "st", two: "nd", few: "rd" };

/** @param {number} place */
export const ordinal = (place) => place + (SUFFIXES[ORDINALS.select(place)] ?? "th");

/** Rounded up, in its largest unit or two. @param {number} ms */
export function timeLeft(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  const minutes = Math.ceil(seconds / 60);
  const hours = Math.ceil(minutes / 60);
  const pair = (/** @type {string} */ large, /** @type {number} */ rest, unit = "h") =>
    rest > 0 ? `${large} ${rest} ${unit}` : large;
  return minutes <= 23 * 60
    ? pair(`${Math.floor(minutes / 60)} h`, minutes % 60, "min")
    : pair(counted(Math.floor(hours / 24), "day"), hours % 24);
}

/** @param {string[]} names */
export const listed = (names) => new Intl.ListFormat("en-GB").format(names);

/** @param {number} ms */
export const stopwatch = (ms) =>
  `${Math.floor(ms / 60_000)}:${((ms % 60_000) / 1000).toFixed(3).padStart(6, "0")}`;

/** @param {number} ms Since 1970. */
export const dateTime = (ms) =>
  new Date(ms).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** As in `+3` or `−3`. @param {number} change */
export const signed = (change) => `${change < 0 ? "−" : "+"}${Math.abs(change)}`;

/** The parts that there are, as in `Oval · turn 3`. @param {(string | false)[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).join(" · ");
