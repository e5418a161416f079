// What cars run into and over: props, oil and mines.

import { circle } from "./pen.js";
/** @import { Hazard, Prop } from "../types.js" */
/** @import { Pen } from "./pen.js" */

/** In pixels to a metre. */
const ROUND_FROM = 18;

/** @param {Pen} pen @param {Prop} prop @param {{ x: number, y: number }} at @param {number} scale */
export function drawProp(pen, { kind, radius }, { x, y }, scale) {
  const [height, side, lid] =
    kind === "barrel" ? [0.95, "#c8501e", "#f08a45"] : [0.45, "#17181c", "#34363e"];
  const slices = (scale > ROUND_FROM ? [0, 0.2, 0.4, 0.6, 0.8] : [0, 0.5]).map((share) =>
    circle(x, y, height * share, radius / 1000, { steps: 8 }),
  );
  pen.fill(side, slices);
  pen.fill(lid, [circle(x, y, height, radius / 1000, { steps: 8 })]);
}

/** Each is rings of a colour and a share of its radius. @type {Record<string, [string, number][]>} */
const HAZARDS = {
  oil: [
    ["#0b0a18c0", 1],
    ["#5a4fa855", 0.45],
  ],
  mine: [
    ["#ff3b3038", 1],
    ["#1b1c20", 0.45],
    ["#ff4a3d", 0.15],
  ],
};

/** @param {Pen} pen @param {Hazard[]} hazards */
export function drawHazards(pen, hazards) {
  const seen = hazards.flatMap((hazard) => {
    const [x, y, radius] = [hazard.x / 1000, hazard.y / 1000, hazard.radius / 1000];
    const spot = pen.spot(x, y, 0, radius);
    return spot
      ? [{ kind: hazard.kind, x, y, radius, steps: spot.scale > ROUND_FROM ? 18 : 7 }]
      : [];
  });
  for (const [kind, rings] of Object.entries(HAZARDS)) {
    const these = seen.filter((each) => each.kind === kind);
    for (const [colour, share] of rings) {
      const discs = these.map(({ x, y, radius, steps }) =>
        circle(x, y, 0, radius * share, { steps }),
      );
      pen.paint(colour, discs);
    }
  }
}
