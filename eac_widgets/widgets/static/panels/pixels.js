// Thousands of dots and upright lines, written straight into the canvas's pixels. Without a GPU
// that is ten times quicker than paths.

const SUBPIXELS = 4;
/** Whether (x, y), with y down, lies in a marker that reaches from -1 to 1.
 * @type {Record<string, (x: number, y: number) => boolean>} */
const SHAPES = {
  o: (x, y) => x * x + y * y <= 1,
  s: (x, y) => Math.max(Math.abs(x), Math.abs(y)) <= 0.9,
  D: (x, y) => Math.abs(x) + Math.abs(y) <= 1.25,
  "^": (x, y) => y <= 1 && 2 * Math.abs(x) <= y + 1.2,
  v: (x, y) => y >= -1 && 2 * Math.abs(x) <= 1.2 - y,
  X: (x, y) => Math.abs(Math.abs(x) - Math.abs(y)) <= 0.4 && Math.abs(x) + Math.abs(y) <= 1.7,
  ring: (x, y) => Math.abs(Math.hypot(x, y) - 0.92) <= 0.13,
};
/** @type {Map<string, {reach: number, cover: number[]}>} */
const stencils = new Map();

/** The (x, y, coverage) of each pixel of a marker. @param {string} marker @param {number} size */
function stencil(marker, size) {
  const key = `${marker} ${size.toFixed(1)}`;
  let made = stencils.get(key);
  if (made) return made;
  stencils.set(key, (made = { reach: Math.ceil(0.63 * size), cover: [] }));
  const part = (/** @type {number} */ i) => ((i % SUBPIXELS) + 0.5) / SUBPIXELS - 0.5;
  for (let y = -made.reach; y <= made.reach; y++) {
    for (let x = -made.reach; x <= made.reach; x++) {
      let inside = 0;
      for (let i = 0; i < SUBPIXELS ** 2; i++) {
        inside += +SHAPES[marker]((2 * (x + part(i))) / size, (2 * (y + part(Math.floor(i / SUBPIXELS)))) / size);
      }
      if (inside) made.cover.push(x, y, (256 * inside) / SUBPIXELS ** 2);
    }
  }
  return made;
}

/** "#rrggbb" as the four bytes of an opaque pixel. @param {string} colour */
export function pixelOf(colour) {
  const rgb = parseInt(colour.slice(1), 16);
  return 0xff000000 | ((rgb & 0xff) << 16) | (rgb & 0xff00) | (rgb >> 16);
}

/** A box of a canvas, which takes CSS pixels. `flush` puts it back. */
export class Pixels {
  /** @param {CanvasRenderingContext2D} context @param {{left: number, top: number, width: number, height: number}} box */
  constructor(context, box) {
    this.context = context;
    const ratio = (this.ratio = context.getTransform().a);
    this.left = Math.floor(box.left * ratio);
    this.top = Math.floor(box.top * ratio);
    this.width = Math.ceil(box.width * ratio) + 1;
    this.height = Math.ceil(box.height * ratio) + 1;
    this.image = context.getImageData(this.left, this.top, this.width, this.height);
    this.data = new Int32Array(this.image.data.buffer);
  }

  /** A function that stamps this marker. @param {string} marker @param {number} size @param {string} colour */
  stamp(marker, size, colour, alpha = 1) {
    const { data, width, height, ratio, left, top } = this;
    const [{ reach, cover }, pixel] = [stencil(marker, size * ratio), pixelOf(colour)];
    return (/** @type {number} */ x, /** @type {number} */ y) => {
      const column = Math.floor(x * ratio) - left;
      const row = Math.floor(y * ratio) - top;
      if (!(column > -reach && row > -reach && column < width + reach && row < height + reach)) return;
      for (let i = 0; i < cover.length; i += 3) {
        const across = column + cover[i];
        const down = row + cover[i + 1];
        if (across < 0 || down < 0 || across >= width || down >= height) continue;
        const at = down * width + across;
        const share = (cover[i + 2] * alpha) | 0;
        const redBlue = ((pixel & 0xff00ff) * share + (data[at] & 0xff00ff) * (256 - share)) >>> 8;
        const green = ((pixel & 0xff00) * share + (data[at] & 0xff00) * (256 - share)) >>> 8;
        data[at] = 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
      }
    };
  }

  /** A line along an axis.
   * @param {number} x0 @param {number} y0 @param {number} x1 @param {number} y1 @param {number} width @param {number} pixel */
  line(x0, y0, x1, y1, width, pixel) {
    const { ratio, data } = this;
    const thick = Math.max(1, Math.round(width * ratio + 0.2));
    const left = Math.max(0, Math.floor(Math.min(x0, x1) * ratio) - this.left - (thick >> 1));
    const right = Math.min(this.width, Math.floor(Math.max(x0, x1) * ratio) - this.left - (thick >> 1) + thick);
    const top = Math.max(0, Math.floor(Math.min(y0, y1) * ratio) - this.top - (thick >> 1));
    const bottom = Math.min(this.height, Math.floor(Math.max(y0, y1) * ratio) - this.top - (thick >> 1) + thick);
    for (let row = top; row < bottom && left < right; row++) {
      for (let at = row * this.width + left, end = at + right - left; at < end; at++) data[at] = pixel;
    }
  }

  flush() {
    this.context.putImageData(this.image, this.left, this.top);
  }
}
