// Text on a canvas, made to fit its room.

export const FONT = 12;
export const LINE = 14;
const SMALLEST = 8;

/** @typedef {{size?: number, bold?: boolean, colour?: string, align?: CanvasTextAlign, room?: number, upright?: boolean, halo?: boolean}} Look */

/** @param {CanvasRenderingContext2D} context @param {string} text @param {Look} look */
export function measure(context, text, { size = FONT, bold = false } = {}) {
  const font = `${bold ? "bold " : ""}${+size.toFixed(1)}px sans-serif`;
  if (context.font !== font) context.font = font;
  return context.measureText(text).width;
}

/** The font size at which all these texts fit.
 * @param {CanvasRenderingContext2D} context @param {string[]} texts @param {number} room @param {Look} look */
export function sizeToFit(context, texts, room, look = {}) {
  const size = look.size ?? FONT;
  const widest = Math.max(1, ...[...new Set(texts)].map((text) => measure(context, text, look)));
  return Math.max(Math.min(size, SMALLEST), Math.min(size, Math.floor((2 * size * room) / widest) / 2));
}

/** Writes a line whose middle is at height y. With `room`, it shrinks and then narrows to fit.
 * @param {CanvasRenderingContext2D} context @param {string} text @param {number} x @param {number} y @param {Look} look */
export function write(context, text, x, y, look = {}) {
  if (!text) return;
  measure(context, "", look.room ? { ...look, size: sizeToFit(context, [text], look.room, look) } : look);
  context.save();
  context.translate(x, y);
  if (look.upright) context.rotate(-Math.PI / 2);
  Object.assign(context, { textAlign: look.align ?? "center", textBaseline: "middle" });
  if (look.halo) Object.assign(context, { strokeStyle: "#fff", lineWidth: 3, lineJoin: "round" }).strokeText(text, 0, 0);
  if (look.colour) context.fillStyle = look.colour;
  context.fillText(text, 0, 0, look.room);
  context.restore();
}

/** Breaks at spaces. @param {CanvasRenderingContext2D} context @param {string} text @param {number} room @param {Look} look */
export function wrap(context, text, room, look) {
  const lines = [""];
  for (const word of text.split(/(?<!ARI|NMI|=|k(?= =)) /)) {
    const longer = `${lines.at(-1)} ${word}`.trim();
    if (measure(context, longer, look) <= room || longer === word) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines.map((line) => line.replace(/^· | ·$/, ""));
}
