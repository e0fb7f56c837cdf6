// Draws each kind of mark in `plots/base/marks.py`.

import { runsOf } from "./link.js";
import { Pixels, pixelOf } from "./pixels.js";
import { FONT, LINE, measure, sizeToFit, write } from "./text.js";

/** @typedef {{context: CanvasRenderingContext2D, plot: Plot, link: import("./link.js").Link, theme: Theme, growth: number}} Sheet */

/** Element i's style at the current cut, or -1. @param {Paint} mark @param {number} i @param {Sheet} sheet */
function styleAt({ by_cluster, leaves, styles }, i, { link }) {
  if (!by_cluster || !leaves) return styles ? styles[i] : -1;
  return leaves.shape.length > 1 ? link.styleOf(leaves[2 * i], leaves[2 * i + 1]) : link.styleOf(leaves[i], leaves[i]);
}

/** @param {Paint} mark @param {number} style @param {Sheet} sheet */
function colourOf(mark, style, { theme }) {
  const palette = mark.palette.length ? mark.palette : theme.palette;
  return style < 0 ? mark.colour : palette[style % palette.length];
}

/** Calls `draw` for the elements that show at the current cut.
 * @param {Paint} mark @param {number} count @param {Sheet} sheet @param {(i: number, style: number) => void} draw */
function eachShown(mark, count, sheet, draw) {
  for (let i = 0; i < count; i++) {
    if (!mark.only_at || mark.only_at[i] === sheet.link.k) draw(i, styleAt(mark, i, sheet));
  }
}

/** @template T @param {(style: number) => T} make @returns {(style: number) => T} */
function forEachStyle(make) {
  /** @type {T[]} */
  const made = [];
  return (style) => (made[style + 1] ??= make(style));
}

/** @param {Points} mark @param {Sheet} sheet */
function drawPoints(mark, sheet) {
  const [{ context, plot, link, theme }, { xy, rows }] = [sheet, mark];
  if (!xy.length) return;
  const [pixels, count] = [new Pixels(context, plot), xy.length / 2];
  const usual = mark.size * (mark.size < 9 ? sheet.growth : 1);
  const fades = rows !== null && link.rows.size > 0;
  const size = fades && 4 * link.rows.size < count ? Math.max(usual, theme.chosen_size) : usual;
  const stamps = forEachStyle((style) => {
    const own = style < 0 || mark.palette.length ? "o" : theme.markers[Math.floor(style / 6) % theme.markers.length];
    const colour = colourOf(mark, style, sheet);
    return pixels.stamp(mark.marker || own, size, fades && colour === theme.faint ? theme.ink : colour, mark.alpha);
  });
  const put = (/** @type {number} */ i, /** @type {(x: number, y: number) => void} */ stamp) =>
    stamp(plot.x.at(xy[2 * i]), plot.y.at(xy[2 * i + 1]));
  const faded = pixels.stamp("o", usual, theme.faint);
  if (fades) for (let i = 0; i < count; i++) if (!link.rows.has(rows[i])) put(i, faded);
  eachShown(mark, count, sheet, (i, style) => (!fades || link.rows.has(rows[i])) && put(i, stamps(style)));
  for (const i of rows ? link.hovered.map((row) => rows.indexOf(row)) : []) {
    if (i >= 0) put(i, pixels.stamp("ring", size + 9, theme.ink));
  }
  pixels.flush();
}

/** @param {Strokes} mark @param {Sheet} sheet */
function drawStrokes(mark, sheet) {
  const [{ context, plot }, { paths }] = [sheet, mark];
  const [count, corners] = paths.shape;
  if (mark.upright) return drawUpright(mark, sheet);
  context.lineWidth = mark.width;
  context.setLineDash(mark.dashed ? [7, 4] : []);
  eachShown(mark, count, sheet, (i, style) => {
    context.beginPath();
    for (let at = 2 * corners * i; at < 2 * corners * (i + 1); at += 2) {
      // A zoomed line can be millions of dashes long.
      const x = plot.x.at(paths[at]);
      context.lineTo(mark.dashed && mark.only_at ? Math.max(0, Math.min(2 * plot.width, x)) : x, plot.y.at(paths[at + 1]));
    }
    context.strokeStyle = colourOf(mark, style, sheet);
    context.stroke();
  });
}

/** @param {Strokes} mark @param {Sheet} sheet */
function drawUpright(mark, sheet) {
  const [{ context, plot, link, theme }, { paths, leaves }] = [sheet, mark];
  const [[count, corners], pixels, alert] = [paths.shape, new Pixels(context, plot), pixelOf(theme.alert)];
  const colours = forEachStyle((style) => pixelOf(colourOf(mark, style, sheet)));
  const soFar = new Int32Array(link.n + 1);
  link.chosen.forEach((flag, i) => (soFar[i + 1] = soFar[i] + flag));
  const width = leaves && plot.x.unit > 6 ? Math.max(1.6, mark.width) : mark.width;
  eachShown(mark, count, sheet, (i, style) => {
    const whole = leaves && soFar[leaves[2 * i + 1] + 1] - soFar[leaves[2 * i]] > leaves[2 * i + 1] - leaves[2 * i];
    for (let at = 2 * corners * i; at < 2 * corners * (i + 1) - 2; at += 2) {
      const { x, y } = plot;
      pixels.line(x.at(paths[at]), y.at(paths[at + 1]), x.at(paths[at + 2]), y.at(paths[at + 3]), width, whole ? alert : colours(style));
    }
  });
  pixels.flush();
}

/** @param {Boxes} mark @param {Sheet} sheet */
function drawBoxes(mark, sheet) {
  const [{ context, plot }, { corners }] = [sheet, mark];
  context.lineWidth = mark.outline;
  eachShown(mark, corners.length / 4, sheet, (i, style) => {
    const [x, y] = [plot.x.at(corners[4 * i]), plot.y.at(corners[4 * i + 1])];
    const [width, height] = [Math.max(1, plot.x.at(corners[4 * i + 2]) - x), plot.y.at(corners[4 * i + 3]) - y];
    context.fillStyle = context.strokeStyle = colourOf(mark, style, sheet);
    context[mark.outline ? "strokeRect" : "fillRect"](x, y, width, height);
  });
}

/** @param {Texts} mark @param {Sheet} sheet */
function drawTexts(mark, sheet) {
  const [{ context, plot }, { xy, texts, fit, offsets }] = [sheet, mark];
  const tallest = fit ? Math.min(FONT, 0.9 * fit[1] * plot.y.unit) : FONT + +Boolean(offsets);
  const size = fit ? sizeToFit(context, texts, fit[0] * plot.x.unit, { size: tallest }) : tallest;
  eachShown(mark, texts.length, sheet, (i, style) => {
    let x = plot.x.at(xy[2 * i]) + (offsets?.[2 * i] ?? 0);
    const half = measure(context, texts[i], { size }) / 2 + 1;
    if (mark.only_at) x = Math.max(plot.left + half, Math.min(plot.left + plot.width - half, x));
    const look = { size, colour: colourOf(mark, style, sheet), halo: Boolean(offsets), room: fit ? fit[0] * plot.x.unit : undefined };
    write(context, texts[i], x, plot.y.at(xy[2 * i + 1]) - (offsets?.[2 * i + 1] ?? 0), look);
  });
}

/** @type {WeakMap<Matrix, OffscreenCanvas>} */
const images = new WeakMap();

/** @param {Matrix} mark @param {Sheet} sheet */
function drawMatrix(mark, { context, plot }) {
  let image = images.get(mark);
  if (!image) {
    const [[height, width], colours] = [mark.codes.shape, mark.palette.map(pixelOf)];
    const cells = new ImageData(width, height);
    const data = new Int32Array(cells.data.buffer);
    for (let i = 0; i < data.length; i++) data[i] = colours[mark.codes[i]];
    images.set(mark, (image = new OffscreenCanvas(width, height)));
    image.getContext("2d", { willReadFrequently: true })?.putImageData(cells, 0, 0);
  }
  const [left, right, top, bottom] = mark.window.map((edge, i) => (i < 2 ? plot.x : plot.y).at(edge));
  context.imageSmoothingEnabled = (right - left) * context.getTransform().a < image.width;
  context.drawImage(image, left, top, right - left, bottom - top);
}

/** @param {Bands} mark @param {Sheet} sheet */
function drawBands(mark, sheet) {
  const [{ context, plot, link }, { side, spans, offset, width: thick }] = [sheet, mark];
  const { left, top, width, height } = plot;
  /** @type {number[][]} The start, stop and style of each. */
  let bands = runsOf(link.chosen).filter(([a]) => link.chosen[a]).map(([a, b]) => [a, b, -1]);
  if (spans) bands = Array.from({ length: spans.length / 2 }, (_, i) => [spans[2 * i], spans[2 * i + 1], styleAt(mark, i, sheet)]);
  else if (mark.of === "clusters") bands = runsOf(link.branches).map(([a, b]) => [a, b, link.styleOf(a, a)]);
  const level = side === "top" || side === "bottom";
  const [before, after] = [-offset - thick - 1, offset + 1];
  const beside = { top: top + before, bottom: top + height + after, left: left + before, right: left + width + after }[side] ?? 0;
  const toRight = side === "top";
  const spare = (toRight ? context.canvas.width / context.getTransform().a - left - width : left) - 5;
  const look = { size: thick + 1, colour: sheet.theme.ink, room: spare };
  write(context, mark.label, toRight ? left + width + 3 : left - 3, beside + thick / 2, { ...look, align: toRight ? "left" : "right" });
  context.lineWidth = 1.5;
  for (const [a, b, style] of bands) {
    context.fillStyle = context.strokeStyle = colourOf(mark, style, sheet);
    if (side === "diagonal") {
      const [x, y, size] = [plot.x.at(a), plot.y.at(a), (b - a) * plot.x.unit];
      if (mark.tint) Object.assign(context, { globalAlpha: mark.tint }).fillRect(x, y, size, size);
      if (size > 2) Object.assign(context, { globalAlpha: 1 }).strokeRect(x, y, size, size);
      continue;
    }
    const [scale, low, room] = level ? [plot.x, left, width] : [plot.y, top, height];
    const [from, to] = [Math.max(low, scale.at(a)), Math.min(low + room, scale.at(b))];
    if (to <= from) continue;
    if (level) context.fillRect(from, beside, Math.max(1, to - from), thick);
    else context.fillRect(beside, from, thick, Math.max(1, to - from));
  }
}

/** @param {Tiles} mark @param {Sheet} sheet */
function drawTiles(mark, sheet) {
  const [{ context, plot, link, theme }, { xy, labels, leaves, aspect, captions }] = [sheet, mark];
  const [[tiles, count], pixels] = [labels.shape, new Pixels(context, plot)];
  const lines = captions.map((caption) => caption.split("\n"));
  const font = sizeToFit(context, lines.flat(), 0.94 * plot.x.unit);
  const above = (LINE / FONT) * font * Math.max(0, ...lines.map(({ length }) => length));
  let [width, height] = [0.88 * plot.x.unit, 0.88 * (plot.y.unit - above)];
  if (aspect) height = aspect * (width = Math.min(width, height / aspect));
  const size = Math.max(1.8, Math.min(5, (0.62 * Math.min(plot.x.unit, plot.y.unit)) / count ** 0.5));
  const stamps = forEachStyle((style) => pixels.stamp("o", size, style < 0 ? theme.faint : theme.palette[style]));
  const fades = leaves !== null && link.rows.size > 0;
  const corners = Array.from({ length: tiles }, (_, t) => [plot.x.at(t % mark.columns), plot.y.at(Math.floor(t / mark.columns))]);
  corners.forEach(([left, top], tile) => {
    const [x, y] = [left + plot.x.unit / 2, top + (plot.y.unit + above) / 2];
    for (const coloured of [false, true]) {
      for (let i = 0; i < count; i++) {
        const style = fades && !link.chosen[leaves[i]] ? -1 : labels[tile * count + i];
        if (style >= 0 === coloured) stamps(style)(x + xy[2 * i] * width, y - xy[2 * i + 1] * height);
      }
    }
  });
  pixels.flush();
  lines.forEach((caption, tile) => {
    const [x, y] = [corners[tile][0] + plot.x.unit / 2, corners[tile][1] + 0.75 * font];
    caption.forEach((line, i) => write(context, line, x, y + (i * font * LINE) / FONT, { size: font, colour: i ? theme.muted : theme.ink }));
  });
}

/** @type {Record<Mark["kind"], (mark: any, sheet: Sheet) => void>} */
const DRAW = { Points: drawPoints, Strokes: drawStrokes, Boxes: drawBoxes, Texts: drawTexts, Matrix: drawMatrix, Bands: drawBands, Tiles: drawTiles };

/** @param {Mark} mark @param {Sheet} sheet */
export function drawMark(mark, sheet) {
  const { context, plot } = sheet;
  context.save();
  if (mark.kind !== "Bands" || mark.side === "diagonal") {
    const spare = mark.kind === "Matrix" ? 0 : 1;
    context.beginPath();
    context.rect(plot.left - spare, plot.top - spare, plot.width + 2 * spare, plot.height + 2 * spare);
    context.clip();
  }
  context.globalAlpha = mark.alpha;
  DRAW[mark.kind](mark, sheet);
  context.restore();
}
