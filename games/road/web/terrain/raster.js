// Fills convex polygons straight into pixels. A canvas with no graphics card takes ten times as long
// over thousands of small ones. It also keeps how far away each pixel's polygon is.

/** A larger view is drawn with fewer pixels, and stretched. */
const PIXELS_MAX = 1_200_000;
/** Distances are kept for one row in this many, in these steps for each metre. */
const [DEPTH_ROWS, DEPTH_STEPS] = [4, 8];
/** From this many pixels, a call of `fill` is quicker than a loop. */
const LONG_SPAN = 24;
const FAR = 0xffff;

/** As the bytes of an opaque pixel, on a little-endian machine. @param {number[]} rgb */
export const pixelOf = (rgb) =>
  rgb.reduce(
    (pixel, each, index) => pixel | (Math.min(255, Math.max(0, each)) << (8 * index)),
    0xff << 24,
  );

/** @param {Int32Array} cells @param {number} value @param {number} from @param {number} to */
function fillSpan(cells, value, from, to) {
  if (to - from >= LONG_SPAN) cells.fill(value, from, to);
  else for (let at = from; at < to; at++) cells[at] = value;
}

export class Raster {
  /** The polygon so far: x and y of each corner in turn. */
  #corners = new Float64Array(16);
  #end = 0;
  #image;
  #pixels;
  #depths;
  /** Where the polygon begins and ends in each row. */
  #lefts;
  #rights;
  #scale;
  #ctx;

  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.size = [width, height];
    this.#scale = Math.min(1, Math.sqrt(PIXELS_MAX / (width * height)));
    const [columns, rows] = this.size.map((pixels) => Math.ceil(pixels * this.#scale));
    this.#image = new ImageData(columns, rows);
    this.#pixels = new Int32Array(this.#image.data.buffer);
    this.#depths = new Int32Array(columns * Math.ceil(rows / DEPTH_ROWS));
    this.#lefts = new Float32Array(rows);
    this.#rights = new Float32Array(rows);
    this.#ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (
      new OffscreenCanvas(columns, rows).getContext("2d", { alpha: false })
    );
  }

  /** Gives each row one colour. @param {(y: number) => number} pixelAt */
  clear(pixelAt) {
    const { width, height } = this.#image;
    for (let row = 0; row < height; row++)
      this.#pixels.fill(pixelAt(row / this.#scale), row * width, (row + 1) * width);
    this.#depths.fill(FAR);
  }

  /** @param {number} x @param {number} y */
  moveTo(x, y) {
    this.lineTo(x, y);
  }

  /** @param {number} x @param {number} y */
  lineTo(x, y) {
    this.#corners[this.#end++] = x * this.#scale;
    this.#corners[this.#end++] = y * this.#scale;
  }

  /**
   * Fills the polygon so far, and begins another.
   * @param {number} pixel @param {number} metres @param {number} skirt How many pixels further down it reaches, to cover a crack.
   */
  fill(pixel, metres, skirt) {
    const { width, height } = this.#image;
    const corners = this.#corners,
      lefts = this.#lefts,
      rights = this.#rights,
      end = this.#end;
    this.#end = 0;
    let top = Infinity,
      bottom = -Infinity;
    for (let at = 1; at < end; at += 2) {
      top = Math.min(top, corners[at]);
      bottom = Math.max(bottom, corners[at]);
    }
    for (let at = 1; at < end; at += 2) if (corners[at] > (top + bottom) / 2) corners[at] += skirt;
    const first = Math.max(0, Math.ceil(top));
    const last = Math.min(height, Math.ceil(bottom + skirt));
    for (let row = first; row < last; row++) {
      lefts[row] = Infinity;
      rights[row] = -Infinity;
    }
    for (let at = 0, before = end - 2; at < end; before = at, at += 2) {
      const upper = corners[at + 1] < corners[before + 1] ? at : before;
      const lower = at + before - upper;
      const slope = (corners[lower] - corners[upper]) / (corners[lower + 1] - corners[upper + 1]);
      const to = Math.min(last, Math.ceil(corners[lower + 1]));
      for (let row = Math.max(first, Math.ceil(corners[upper + 1])); row < to; row++) {
        const x = corners[upper] + slope * (row - corners[upper + 1]);
        if (x < lefts[row]) lefts[row] = x;
        if (x > rights[row]) rights[row] = x;
      }
    }
    const pixels = this.#pixels,
      depths = this.#depths;
    const depth = Math.min(FAR, metres * DEPTH_STEPS) | 0;
    for (let row = first; row < last; row++) {
      const from = Math.min(width, Math.max(0, lefts[row] - 0.5)) | 0;
      const to = Math.max(0, Math.min(width, rights[row] + 1.5)) | 0;
      fillSpan(pixels, pixel, row * width + from, row * width + to);
      const start = (row / DEPTH_ROWS) * width;
      if (row % DEPTH_ROWS === 0) fillSpan(depths, depth, start + from, start + to);
    }
  }

  /** Call it when the last polygon has been filled. */
  finish() {
    this.#ctx.putImageData(this.#image, 0, 0);
  }

  /** @param {CanvasRenderingContext2D} ctx */
  drawOn(ctx) {
    ctx.imageSmoothingEnabled = false;
    ctx.drawImage(
      this.#ctx.canvas,
      0,
      0,
      this.#image.width / this.#scale,
      this.#image.height / this.#scale,
    );
  }

  /** For how many pixels up from a point there is ground that is nearer than `metres`. @param {number} x @param {number} y @param {number} metres */
  coveredAbove(x, y, metres) {
    const { width, height } = this.#image;
    const column = Math.min(width - 1, Math.max(0, Math.round(x * this.#scale)));
    const start = Math.floor(Math.min(height - 1, y * this.#scale) / DEPTH_ROWS);
    let row = start;
    while (row >= 0 && this.#depths[row * width + column] < metres * DEPTH_STEPS) row--;
    return ((start - row) * DEPTH_ROWS) / this.#scale;
  }
}
