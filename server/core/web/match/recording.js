// Reading a replay.

/** @import { Match, Outcome } from "../turnpike.js" */
/** @import { Turn } from "./playback.js" */

/** @typedef {{ match: Match, scene: any, view: any, turns: Turn<any, any, any>[], outcome?: Outcome }} Recording */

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
      recording = { match: line.match, scene: line.scene, view: line.view, turns: [] };
    } else if (!recording) throw fault("should be a header");
    else if (line.type === "turn") {
      const expected = recording.turns.length + 1;
      if (line.turn !== expected || !Array.isArray(line.events))
        throw fault(`should be turn ${expected}`);
      recording.turns.push(line);
    } else if (line.type === "over") recording.outcome = line.outcome;
  }
  if (!recording) throw new Error("This is not a replay: it is empty.");
  return recording;
}
