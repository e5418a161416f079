// The marks that sliding tyres leave.

import { TICKS } from "../common.js";
import { offset, strip } from "./pen.js";
/** @import { Timeline } from "../timeline.js" */
/** @import { Pen } from "./pen.js" */

const TICKS_A_MARK = 8;
const TURNS_KEPT = 90;
/** The oldest go first. A full grid on ice would pass this within a few turns. */
const MARKS_MAX = 480;

/** @param {Timeline} timeline */
export function skidMarks(timeline) {
  /** Of each turn that has been shown whole. @type {number[][][]} */
  const known = [];

  /** @param {number} start @param {number} end */
  function marksBetween(start, end) {
    const marks = [];
    for (const car of timeline.view.vehicles) {
      for (let from = start; from < end; from += TICKS_A_MARK) {
        if (!timeline.skids(car, from + 1)) continue;
        const to = Math.min(from + TICKS_A_MARK, end);
        const poses = [timeline.pose(car, from), timeline.pose(car, to)];
        for (const side of [-0.44, 0.44]) {
          const [before, after] = poses.map((pose) =>
            offset(pose, (-0.31 * car.size[0]) / 1000, (side * car.size[1]) / 1000),
          );
          marks.push(strip(before, after, 0.28));
        }
      }
    }
    return marks;
  }

  return (/** @type {Pen} */ pen) => {
    const { index } = timeline.playback;
    let room = MARKS_MAX;
    for (let turn = index; turn >= Math.max(0, index - TURNS_KEPT) && room > 0; turn--) {
      const start = turn * TICKS;
      const marks =
        turn === index
          ? marksBetween(start, timeline.now)
          : (known[turn] ??= marksBetween(start, start + TICKS));
      const shown = marks.filter(([x, y]) => (pen.spot(x, y, 0, 5)?.scale ?? 0) > 2);
      const alpha = 0.45 * (1 - (index - turn) / TURNS_KEPT) * Math.min(1, (3 * room) / MARKS_MAX);
      pen.paint(`rgb(12 10 10 / ${alpha})`, shown);
      room -= shown.length;
    }
  };
}
