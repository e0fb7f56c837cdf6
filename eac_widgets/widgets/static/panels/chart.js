// Lays a chart out in a canvas of any size, and draws it.

import { TICK_FONT, drawAxis, scaleOf, ticksOf } from "./axes.js";
import { wordsAt } from "./link.js";
import { drawMark } from "./marks.js";
import { marksOf } from "./picking.js";
import { Pixels } from "./pixels.js";
import { FONT, LINE, measure, sizeToFit, wrap, write } from "./text.js";

/** @typedef {import("./marks.js").Sheet} ChartSheet */
/** @typedef {{width: number, height: number, tools: number, limits: [Pair, Pair]}} Room */

const EDGE = 5;
const COLOUR_BAR = 52;
const USUAL_SIDE = 230;

/** Draws the title, the note and the legend, and returns the height that they take.
 * @param {Omit<ChartSheet, "plot" | "growth">} sheet @param {Chart} chart @param {Room} room */
function drawHeading({ context, link, theme }, chart, { width, tools }) {
  const [title, note] = [wordsAt(chart.title, link.k), wordsAt(chart.note, link.k)];
  const room = width - tools - 2 * EDGE - 3;
  const size = Math.max(FONT - 1.5, sizeToFit(context, [title], room, { bold: true }));
  const lines = wrap(context, title, room, { bold: true, size });
  let y = 11 - LINE;
  for (const line of lines) write(context, line, EDGE, (y += LINE), { bold: true, size, room, align: "left", colour: theme.ink });
  const fits = measure(context, lines[0], { bold: true, size }) + measure(context, note) + 8 <= room;
  if (fits) write(context, note, EDGE + room, 11, { align: "right", colour: theme.ink });
  else if (note) write(context, note, EDGE, (y += LINE), { align: "left", colour: theme.ink, room: width - 2 * EDGE });
  let x = Infinity;
  const widthOf = (/** @type {Chart["legend"][0]} */ [label, , marker]) => (marker ? 13 : 0) + measure(context, label, { size: TICK_FONT, bold: !marker });
  chart.legend.forEach(([label, colour, marker], i) => {
    // A heading stays on the line of its first key.
    const needed = chart.legend.slice(i, i + (marker ? 1 : 2)).reduce((sum, key) => sum + widthOf(key), marker ? 0 : 7);
    if (x + needed > width - 2) [x, y] = [EDGE, y + LINE];
    if (marker) {
      const pixels = new Pixels(context, { left: x, top: y - 6, width: 11, height: 11 });
      pixels.stamp(marker, marker === "ring" ? 10 : 8, colour)(x + 5, y - 0.5);
      pixels.flush();
    }
    const start = x + (marker ? 13 : 0);
    write(context, label, start, y, { size: TICK_FONT, bold: !marker, align: "left", colour: theme.ink, room: width - start - 2 });
    x += widthOf(chart.legend[i]) + 7;
  });
  return y + 12;
}

/** @param {Chart} chart @param {[Pair, Pair]} limits @param {number[]} box @returns {Plot} */
function plotIn(chart, limits, [left, top, right, bottom]) {
  let [width, height] = [Math.max(20, right - left), Math.max(20, bottom - top)];
  if (chart.aspect === "square") {
    const side = Math.min(width, height);
    [left, width, height] = [left + (width - side) / 2, side, side];
  }
  [left, top, width, height] = [left, top, width, height].map(Math.round);
  let [x, y] = limits;
  if (chart.aspect === "equal") {
    const unit = Math.min(width / (x[1] - x[0]), height / (y[1] - y[0]));
    const widen = (/** @type {Pair} */ [a, b], /** @type {number} */ pixels) =>
      /** @type {Pair} */ ([-1, 1].map((sign) => (a + b + (sign * pixels) / unit) / 2));
    [x, y] = [widen(x, width), widen(y, height)];
  }
  return { left, top, width, height, x: scaleOf(x, left, left + width), y: scaleOf(y, top + height, top) };
}

/** @param {ChartSheet} sheet @param {NonNullable<Chart["colour_bar"]>} bar @param {number} left */
function drawColourBar({ context, plot, theme }, { colours, ticks, label }, left) {
  const [bottom, step] = [plot.top + plot.height, plot.height / colours.length];
  colours.forEach((fillStyle, i) => Object.assign(context, { fillStyle }).fillRect(left, plot.top, 8, plot.height - i * step));
  Object.assign(context, { strokeStyle: theme.muted, lineWidth: 1 }).strokeRect(left + 0.5, plot.top + 0.5, 8, plot.height - 1);
  for (const [share, text] of ticks) {
    write(context, text, left + 11, bottom - share * plot.height, { size: TICK_FONT - 1, align: "left", colour: theme.muted, room: 21 });
  }
  write(context, label, left + 39, plot.top + plot.height / 2, { upright: true, colour: theme.ink, room: plot.height + 20 });
}

/** @param {Omit<ChartSheet, "plot" | "growth">} blank @param {Chart} chart @param {Mark[]} marks @param {Room} room */
export function drawChart(blank, chart, marks, room) {
  const { context, link, theme } = blank;
  const bandsAt = (/** @type {string} */ side) => marksOf(marks, "Bands").filter((mark) => mark.side === side);
  const band = (/** @type {string} */ side) => Math.max(0, ...bandsAt(side).map(({ offset, width }) => offset + width + 2));
  const labelled = Math.max(0, ...bandsAt("bottom").map(({ label, width }) => (label ? measure(context, label, { size: width + 1 }) + 5 : 0)));
  const top = drawHeading(blank, chart, room) + band("top");
  const right = room.width - band("right") - (chart.colour_bar ? COLOUR_BAR : EDGE + 3);
  const label = (/** @type {Axis} */ axis) => (axis.label ? LINE + 2 : 0) + 3;
  const names = link.cuts?.names ?? [];
  // A small matrix would vanish between two sets of names.
  const under = { names, depth: chart.y.tree_order && room.height < 1.4 * USUAL_SIDE ? 0 : room.height / 3.2 };
  const beside = { names, depth: Math.min(room.width / 3.6, right - 30 - 8 * link.window.span) };
  // The ticks depend on the plot's size, and that on the ticks. Two rounds settle both.
  let plot = plotIn(chart, room.limits, [label(chart.y), top, right, room.height - label(chart.x)]);
  const tick = () => [ticksOf(context, chart.x, plot.x, true, under), ticksOf(context, chart.y, plot.y, false, beside)];
  let [across, up] = tick();
  for (let round = 0, deepest = [0, 0]; round < 2; round++, [across, up] = tick()) {
    deepest = [Math.max(deepest[0], across.depth), Math.max(deepest[1], up.depth)];
    const [bottom, left] = [label(chart.x) + deepest[0] + band("bottom"), label(chart.y) + deepest[1] + band("left")];
    plot = plotIn(chart, room.limits, [Math.max(left, labelled) + 2, top, right, room.height - bottom]);
  }
  const growth = Math.max(0.8, Math.min(1.6, Math.sqrt(plot.width * plot.height) / USUAL_SIDE));
  const sheet = { ...blank, plot, growth };
  if (chart.frame !== "none") {
    const { left, width, height } = plot;
    Object.assign(context, { strokeStyle: theme.muted, lineWidth: 1 }).beginPath();
    for (const [x, y] of [[0, 0], [0, 1], [1, 1], ...(chart.frame === "box" ? [[1, 0], [0, 0]] : [])]) {
      context.lineTo(left - 0.5 + x * (width + 1), plot.top - 0.5 + y * (height + 1));
    }
    context.stroke();
  }
  for (const mark of marks) drawMark(mark, sheet);
  drawAxis(sheet, chart, "x", across, band("bottom"), room.width - 4);
  drawAxis(sheet, chart, "y", up, band("left"), room.height - 4);
  if (chart.colour_bar) drawColourBar(sheet, chart.colour_bar, plot.left + plot.width + band("right") + 4);
  return plot;
}
