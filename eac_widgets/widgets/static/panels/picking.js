// What lies under the pointer. Places are CSS pixels in a panel.

const REACH = 10;

/** @template {Mark["kind"]} Kind @param {Mark[]} marks @param {Kind} kind */
export function marksOf(marks, kind) {
  return /** @type {Extract<Mark, {kind: Kind}>[]} */ (marks.filter((mark) => mark.kind === kind));
}

/** @param {Points} points @param {Plot} plot @param {number} i @returns {Pair} */
function placeOf({ xy }, plot, i) {
  return [plot.x.at(xy[2 * i]), plot.y.at(xy[2 * i + 1])];
}

/** The nearest point within reach, or -1. @param {Points} points @param {Plot} plot @param {Pair} place */
export function pointAt({ xy }, plot, [x, y]) {
  let [nearest, least] = [-1, REACH ** 2];
  for (let i = 0; i < xy.length / 2; i++) {
    const distance = (plot.x.at(xy[2 * i]) - x) ** 2 + (plot.y.at(xy[2 * i + 1]) - y) ** 2;
    if (distance < least) [nearest, least] = [i, distance];
  }
  return nearest;
}

/** @param {Points} points @param {Plot} plot @param {Pair[]} lasso @param {CanvasRenderingContext2D} context */
export function pointsIn(points, plot, lasso, context) {
  const outline = new Path2D(`M${lasso.join("L")}Z`);
  context.save();
  context.resetTransform();
  const all = Array.from({ length: points.xy.length / 2 }, (_, i) => i);
  const inside = all.filter((i) => context.isPointInPath(outline, ...placeOf(points, plot, i), "evenodd"));
  context.restore();
  return inside;
}

/** The finest cell there: its two positions in tree order, and its reading.
 * @param {Matrix[]} matrices @param {Plot} plot @param {Pair} place */
export function cellAt(matrices, plot, [x, y]) {
  for (const { window: [left, right, top, bottom], rows, columns, codes, readings } of [...matrices].reverse()) {
    const column = Math.floor(((plot.x.value(x) - left) / (right - left)) * columns.length);
    const row = Math.floor(((plot.y.value(y) - top) / (bottom - top)) * rows.length);
    if (row in rows && column in columns) {
      return { leaves: [rows[row], columns[column]], reading: readings[codes[row * columns.length + column]] };
    }
  }
  return null;
}

/** The start and stop of the largest branch under a place, or just above it.
 * @param {Strokes} links @param {Plot} plot @param {Pair} place @returns {Pair} */
export function branchAt({ paths, leaves }, plot, [x, y]) {
  const [position, height] = [Math.floor(plot.x.value(x)), plot.y.value(y - REACH / 2)];
  for (let i = paths.shape[0] - 1; leaves && i >= 0; i--) {
    const [first, last] = [leaves[2 * i], leaves[2 * i + 1]];
    if (first <= position && position <= last && paths[8 * i + 3] <= height) return [first, last + 1];
  }
  return [position, position + 1];
}
