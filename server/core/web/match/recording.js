// Parses a replay, and fetches the sentences that a file saved by 0.1.0 lacks.

import { client } from "../app.js";
import { title } from "../words.js";
/** @import { Header, LineOver, LogRequest, Logs, Turn } from "../protocol.js" */

/** @typedef {Header & { turns: Turn[], over?: LineOver }} Recording */

/** The server takes a body of 256 KiB. This leaves room for a request's punctuation. */
const CHUNK_BYTES_MAX = 240 * 1024;

/** @param {string} text @returns {Recording} */
export function readReplay(text) {
  /** @type {Recording | undefined} */
  let recording;
  for (const [index, written] of text.split("\n").entries()) {
    if (!written.trim()) continue;
    const fault = (/** @type {string} */ why) =>
      new Error(`This is not a replay: line ${index + 1} ${why}.`);
    let line;
    try {
      line = JSON.parse(written) ?? {};
    } catch {
      throw fault("is not JSON");
    }
    if (line.type === "header") {
      if (recording) throw fault("starts a second one");
      if (line.format !== 1)
        throw fault(`has the format ${JSON.stringify(line.format)}, and this page reads 1`);
      if (!line.match?.seats || line.scene === undefined || line.view === undefined)
        throw fault("lacks its match, scene or view");
      recording = { ...line, turns: [], over: undefined };
    } else if (!recording) throw fault("should be a header");
    else if (line.type === "turn") {
      const expected = recording.turns.length + 1;
      if (line.turn !== expected || !Array.isArray(line.events))
        throw fault(`should be turn ${expected}`);
      recording.turns.push(line);
    } else if (line.type === "over")
      recording.over = { ...line, ending: line.ending ?? title(line.outcome.reason) };
  }
  if (!recording) throw new Error("This is not a replay: it is empty.");
  return recording;
}

/** Asks the server for each turn's `log`, and for the `ending`. @param {Recording} recording */
export async function addSentences({ match, scene, view, turns, over }) {
  /** @type {(request: LogRequest) => Promise<Logs>} */
  const ask = (request) => client.call("POST", `games/${match.game}/log`, request);
  const bytes = (/** @type {unknown} */ value) => new Blob([JSON.stringify(value)]).size;
  const parts = turns.map(({ events, view }) => ({ events, view }));
  const sizes = parts.map(bytes);
  for (let start = 0, end = 0; start < turns.length; start = end) {
    let size = bytes(view) + sizes[end++];
    while (end < turns.length && size + sizes[end] <= CHUNK_BYTES_MAX) size += sizes[end++];
    const { logs } = await ask({ view, turns: parts.slice(start, end) });
    for (const [index, log] of logs.entries()) if (log.length > 0) turns[start + index].log = log;
    view = turns[end - 1].view;
  }
  if (!over) return;
  const { ending } = await ask({ view, turns: [], reason: over.outcome.reason, scene });
  over.ending = ending ?? over.ending;
}
