// Scales, ticks and axes.

import { LINE, measure, sizeToFit, write } from "./text.js";

/** @typedef {{names: string[], depth: number}} Naming The leaves' names, and the pixels that they may take. */

export const TICK_FONT = 11;

/** @param {Pair} limits @param {number} from @param {number} to @returns {Scale} */
export function scaleOf(limits, from, to) {
  const [low, slope] = [limits[0], (to - from) / (limits[1] - limits[0])];
  return { limits, unit: Math.abs(slope), at: (value) => from + (value - low) * slope, value: (pixel) => low + (pixel - from) / slope };
}

/** Round numbers, at least `gap` pixels apart. @param {Scale} scale @param {number} gap @param {boolean} whole @returns {Tick[]} */
function roundTicks(scale, gap, whole) {
  const [low, high] = [Math.min(...scale.limits), Math.max(...scale.limits)];
  const least = Math.max(gap / scale.unit, +whole);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((times) => times * power >= least) ?? 10);
  const [last, first] = [step, Math.max(-low, high)].map((value) => Math.floor(Math.log10(value) + 1e-9));
  const spell = (/** @type {number} */ value) =>
    value && (last > 4 || first < -3) ? value.toExponential(Math.min(20, Math.max(0, first - last))) : value.toFixed(value ? Math.min(20, Math.max(0, -last)) : 0);
  const start = Math.ceil(low / step);
  return Array.from({ length: Math.min(50, Math.floor(high / step) - start + 1) }, (_, i) => {
    const value = (start + i) * step + 0;
    return [value, spell(value).replace("-", "−").replace("e+", "e")];
  });
}

/** The names of the leaves in view, once there is room for them.
 * @param {Scale} scale @param {Naming} naming @returns {Tick[]} */
function leafTicks(scale, { names, depth }) {
  const half = Math.floor(depth / TICK_FONT);
  if (scale.unit < 8 || half < 2) return [];
  const [low, high] = [Math.round(Math.min(...scale.limits)), Math.round(Math.max(...scale.limits))];
  // Names often differ only at their ends.
  const shorten = (/** @type {string} */ name) => (name.length > 2 * half + 1 ? `${name.slice(0, half)}…${name.slice(-half)}` : name);
  return names.slice(low, high).map((name, i) => [low + i + 0.5, shorten(name)]);
}

/** @param {CanvasRenderingContext2D} context @param {Axis} axis @param {Scale} scale @param {boolean} level @param {Naming} naming */
export function ticksOf(context, axis, scale, level, naming) {
  const named = axis.tree_order && !axis.ticks?.length;
  let ticks = named ? leafTicks(scale, naming) : (axis.ticks ?? roundTicks(scale, level ? 36 : 28, axis.whole));
  const widest = () => Math.max(0, ...ticks.map(([, text]) => measure(context, text, { size: TICK_FONT })));
  if (level && !axis.ticks && widest() > 28) ticks = roundTicks(scale, widest() + 10, axis.whole);
  ticks = ticks.filter(([at]) => (at - scale.limits[0]) * (at - scale.limits[1]) <= 0);
  const gap = Math.min(1e3, ...ticks.slice(1).map(([at], i) => Math.abs(at - ticks[i][0]) * scale.unit));
  const upright = level && named && widest() > gap - 2;
  const texts = ticks.map(([, text]) => text);
  const size = level && !upright ? sizeToFit(context, texts, gap - 2, { size: TICK_FONT }) : Math.min(TICK_FONT, gap);
  // The depth grows in steps, so that the plot keeps still while the numbers change.
  const depth = !ticks.length ? 0 : level && !upright ? LINE + 3 : 6 * Math.ceil(widest() / 6) + 6;
  return { ticks, depth, look: { size, upright, room: level && !upright ? gap - 2 : undefined } };
}

/** @param {import("./marks.js").Sheet} sheet @param {Chart} chart @param {"x" | "y"} name
 * @param {ReturnType<typeof ticksOf>} ticked @param {number} offset Room for a band. @param {number} room For the label. */
export function drawAxis({ context, plot, theme }, chart, name, { ticks, depth, look }, offset, room) {
  const [level, bottom] = [name === "x", plot.top + plot.height];
  const colour = chart.frame === "none" || chart[name].tree_order ? theme.ink : theme.muted;
  context.fillStyle = theme.muted;
  for (const [value, text] of ticks) {
    const at = plot[name].at(value);
    const dash = chart.frame !== "none" && !offset ? 3 : 0;
    if (level) {
      context.fillRect(Math.round(at), bottom, 1, dash);
      const align = look.upright ? "right" : "center";
      const x = look.upright ? at : Math.min(at, room + 3 - Math.min(look.room ?? room, measure(context, text, look)) / 2);
      write(context, text, x, bottom + offset + (look.upright ? 3 : 11), { ...look, colour, align });
    } else {
      context.fillRect(plot.left - dash - 1, Math.round(at), dash, 1);
      write(context, text, plot.left - offset - 6, at, { ...look, colour, align: "right" });
    }
  }
  const along = level ? plot.left + plot.width / 2 : plot.top + plot.height / 2;
  const start = level ? 2 : plot.top - 3; // Clear of the title.
  const half = Math.min(room + 2 - start, measure(context, chart[name].label)) / 2;
  const [middle, away] = [Math.max(start + half, Math.min(room + 2 - half, along)), offset + depth + LINE / 2 + 2];
  const place = /** @type {Pair} */ (level ? [middle, bottom + away] : [plot.left - away, middle]);
  write(context, chart[name].label, ...place, { colour: theme.ink, upright: !level, room: 2 * half + 0.5 });
}
