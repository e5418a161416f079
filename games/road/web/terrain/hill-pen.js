// A pen whose heights are measured from the ground, and which leaves out what a hill would hide.

import { Pen } from "../render/pen.js";
/** @import { Viewpoint } from "../camera.js" */
/** @import { Raster } from "./raster.js" */
/** @import { Relief } from "./relief.js" */

/** Less than this, in metres, is within the error of the facets. */
const HIDDEN_MIN = 0.25;

/** A nearer facet may cover this many pixels of ground that is in sight. */
const OVERLAP = 4;
/** In pixels to a metre. With fewer, a mark would hardly show. */
const MARKS_FROM = 2;

export class HillPen extends Pen {
  #relief;
  #raster;
  #absolute;

  /** @param {CanvasRenderingContext2D} ctx @param {number} width @param {number} height @param {Viewpoint} viewpoint @param {Relief} relief @param {Raster} raster */
  constructor(ctx, width, height, viewpoint, relief, raster) {
    super(ctx, width, height, viewpoint);
    this.#relief = relief;
    this.#raster = raster;
    this.#absolute = new Pen(ctx, width, height, viewpoint);
  }

  /** @override */
  get absolute() {
    return this.#absolute;
  }

  /** @override @param {number} x @param {number} y */
  ground(x, y) {
    return this.#relief.height(x, y);
  }

  /** @override @param {number} x @param {number} y */
  hiddenBelow(x, y) {
    const spot = this.spot(x, y, 0, 10);
    return spot ? this.#hiddenAt(spot, x, y) : 0;
  }

  /** @param {{ x: number, y: number, scale: number }} spot @param {number} x @param {number} y */
  #hiddenAt(spot, x, y) {
    const distance = Math.sqrt((x - this.eye.x) ** 2 + (y - this.eye.y) ** 2);
    const pixels = this.#raster.coveredAbove(spot.x, spot.y, distance) - OVERLAP;
    return Math.max(0, pixels) / (spot.scale * this.level);
  }

  /** @override @param {string} colour @param {number[][]} polygons */
  paint(colour, polygons) {
    const shows = (/** @type {number[]} */ corners) => {
      const spot = this.spot(corners[0], corners[1], 0, 6);
      return (
        spot && spot.scale > MARKS_FROM && this.#hiddenAt(spot, corners[0], corners[1]) < HIDDEN_MIN
      );
    };
    this.fill(colour, polygons.filter(shows));
  }

  /** @override @param {number} x @param {number} y @param {() => void} draw */
  stand(x, y, draw, top = 12) {
    const hidden = this.hiddenBelow(x, y);
    if (hidden < HIDDEN_MIN) return super.stand(x, y, draw);
    const skyline = hidden < top && this.spot(x, y, hidden, top);
    if (!skyline) return;
    super.stand(x, y, () => {
      this.ctx.save();
      this.ctx.beginPath();
      this.ctx.rect(0, 0, this.width, Math.round(skyline.y));
      this.ctx.clip();
      draw();
      this.ctx.restore();
    });
  }
}
