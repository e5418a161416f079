// The surfaces that make up the land: the country, the road, its verges and the ramps.

import { clamp } from "../../../widgets.js";
import { CLIMATES } from "../render/land.js";
import { offset } from "../render/pen.js";
import { between } from "../common.js";
import { RAMP_FALL, rampProfile } from "./height-map.js";
import { mixed, rgbOf } from "./light.js";
import { Patch } from "./mesh.js";
import { SHOULDER, VERGE } from "./relief.js";
/** @import { Land } from "../render/land.js" */
/** @import { Shape } from "./height-map.js" */
/** @import { Surface } from "./mesh.js" */
/** @import { Relief } from "./relief.js" */

/** The country reaches this many metres beyond the walls, in so many patches each way. */
const [COUNTRY_MARGIN, COUNTRY_PATCHES] = [480, 12];
const ROAD_PATCH_POINTS = 4;
const RAMP_STRIPS = 8;
const [ROCK, PLANK, STRIPE] = ["#8f5f4c", "#6c5a4e", "#ffd23e"].map(rgbOf);

/** Bare rock shows on steep ground. @param {Land} land @returns {Surface["colour"]} */
function soil({ climate }) {
  const country = rgbOf(climate.country);
  return (_, normal) => mixed(country, ROCK, clamp((0.97 - normal[2]) * 5, 0, 0.7));
}

/** @param {Land} land @param {Relief} relief */
function country(land, relief) {
  const { bounds, line, climate } = land;
  const [wild, floor] = [soil(land), mixed(rgbOf(climate.track), rgbOf(climate.country), 0.45)];
  const isInTheField = (/** @type {number[]} */ [x, y]) =>
    line.length === 0 && Math.max(Math.abs(x), Math.abs(y)) < bounds.width / 2;
  /** @type {Surface} */
  const surface = {
    point: (x, y) => [x, y, relief.country(x, y)],
    // On a field the high ground is paler, which shows its shape from any side.
    colour: (place, ...rest) =>
      isInTheField(place)
        ? floor.map((each) => each * clamp(0.86 + place[2] / 17, 0.7, 1.3))
        : wild(place, ...rest),
    finest: line.length > 0 ? 7 : 3.5,
    widest: 200,
    behind: 18,
    hasTriangles: true,
  };
  // Whole patches fit a field, so that its colour ends at its walls.
  const side = Math.max(bounds.width, bounds.height);
  const size =
    side / Math.max(1, Math.round(side / ((side + 2 * COUNTRY_MARGIN) / COUNTRY_PATCHES)));
  const margin = Math.ceil(COUNTRY_MARGIN / size);
  const count = Math.round(side / size) + 2 * margin;
  const from = (/** @type {number} */ middle, /** @type {number} */ nth) =>
    middle - side / 2 + (nth - margin) * size;
  return Array.from(
    { length: count * count },
    (_, nth) =>
      new Patch(
        surface,
        from(bounds.x, nth % count),
        from(bounds.y, Math.floor(nth / count)),
        size,
        size,
      ),
  );
}

/** @param {Land} land @param {Relief} relief */
function road(land, relief) {
  const { line, scene } = land;
  /** @param {number} along In points of the line. @param {(half: number) => number} left */
  function point(along, left) {
    const [from, to] = [0, 1].map((step) => line[(Math.floor(along) + step) % line.length]);
    const { x, y } = between(
      offset(from, 0, left(from.half)),
      offset(to, 0, left(to.half)),
      along % 1,
    );
    return [x, y, relief.bare(x, y)];
  }
  /** @type {Surface} */
  const paving = {
    point: (along, share) => point(along, (half) => share * (half + SHOULDER)),
    colour: (_, __, along) =>
      rgbOf(
        CLIMATES[
          (scene.stretches.find(({ from, to }) => from <= along && along < to) ?? scene).surface
        ].track,
      ),
    finest: 3.5,
    widest: 260,
    behind: 6,
  };
  /** @param {number} side @returns {Surface} */
  const verge = (side) => ({
    point: (along, share) => point(along, (half) => side * (half + SHOULDER) + share * VERGE),
    colour: soil(land),
    finest: 9,
    widest: Infinity,
    behind: 12,
  });
  const verges = [verge(1), verge(-1)];
  const ends = new Set([line.length, ...scene.stretches.flatMap(({ from, to }) => [from, to])]);
  const patches = [];
  for (let from = 0, to = 1; to <= line.length; to++) {
    if (to - from < ROAD_PATCH_POINTS && !ends.has(to)) continue;
    patches.push(new Patch(paving, from, -1, to - from, 2));
    patches.push(...verges.map((surface, nth) => new Patch(surface, from, -nth, to - from, 1)));
    from = to;
  }
  return patches;
}

/** @param {Shape} ramp @param {Relief} relief */
function planks(ramp, relief) {
  const pose = { x: ramp.x, y: ramp.y, yaw: Math.atan2(ramp.sin, ramp.cos) };
  /** @type {Surface} */
  const surface = {
    // The last strip is its back, and each side goes from 1 at the top to 2 on the ground.
    point(strip, side) {
      const ahead =
        strip > RAMP_STRIPS
          ? ramp.length + ramp.height / RAMP_FALL
          : (strip * ramp.length) / RAMP_STRIPS;
      const [top, down] = [rampProfile(ramp, ahead), Math.max(0, Math.abs(side) - 1)];
      const left =
        (clamp(side, -1, 1) * ramp.width) / 2 + (Math.sign(side) * down * top) / RAMP_FALL;
      const { x, y } = offset(pose, ahead, left);
      return [x, y, relief.bare(x, y) + top * (1 - down)];
    },
    colour: (_, __, strip, side) =>
      Math.floor(strip) === RAMP_STRIPS - 1 && Math.abs(side) < 1 && Math.floor(side * 4) % 2
        ? STRIPE
        : PLANK.map((each) => each * (Math.floor(strip) % 2 ? 0.8 : 1)),
    finest: Infinity,
    widest: Infinity,
    behind: 0,
  };
  return Array.from({ length: RAMP_STRIPS + 1 }, (_, strip) => {
    const columns = strip === RAMP_STRIPS - 1 ? 8 : 2;
    const top = Array.from(
      { length: columns },
      (_, nth) => new Patch(surface, strip, (2 * nth) / columns - 1, 1, 2 / columns),
    );
    return [...top, ...[-2, 1].map((side) => new Patch(surface, strip, side, 1, 1))];
  }).flat();
}

/** @param {Land} land @param {Relief} relief */
export const patchesOf = (land, relief) => [
  ...country(land, relief),
  ...road(land, relief),
  ...relief.map.ramps.flatMap((ramp) => planks(ramp, relief)),
];
