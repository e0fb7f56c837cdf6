// What a gesture does. The cut, the selection and the pointer change at once, and the kernel is
// told afterwards. Anything else is left to the kernel.

import { branchAt, cellAt, marksOf, pointAt, pointsIn } from "./picking.js";

/** @typedef {import("./panel.js").Panel} ActedOn */

/** @type {Record<string, Pair>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowUp: [0, -1], ArrowRight: [1, 0], ArrowDown: [0, 1] };

/** @param {ActedOn} panel @param {string} kind @param {Pair[]} path @param {object} more */
export function tell({ host, plot, use }, kind, path = [], more = {}) {
  if (plot) host.send({ name: use.name, kind, path: path.map(([x, y]) => [plot.x.value(x), plot.y.value(y)]), ...more });
}

/** @param {ActedOn} panel @param {number} k */
function moveCut(panel, k) {
  const { link } = panel.host;
  link.cut(k);
  panel.host.repaint((each) => !marksOf(each.marks, "Tiles").length);
  tell(panel, "cut", [], { number: link.k });
}

/** @param {ActedOn} panel @param {Pair} place */
export function dragCut(panel, [, y]) {
  const height = Math.max(0, panel.plot?.y.value(y) ?? 0);
  const k = 1 + (panel.chart?.levels?.filter((level) => level > height).length ?? 0);
  if (k !== panel.host.link.k) moveCut(panel, k);
}

/** @param {ActedOn} panel @param {number[][]} spans Stretches of the tree's order. */
function selectSpans(panel, spans) {
  const { link } = panel.host;
  const leaves = [...link.branches.keys()].filter((i) => spans.some(([a, b]) => a <= i && i < b));
  link.select(leaves, leaves.map((leaf) => link.cuts?.rows[leaf] ?? -1));
  panel.host.repaint();
  tell(panel, "leaves", [], { spans });
}

/** @param {ActedOn} panel @param {number[]} chosen Positions among the panel's points. */
function selectPoints({ host, points }, chosen) {
  const rows = new Set(chosen.map((i) => points?.rows?.[i] ?? -1));
  host.link.select([...host.link.branches.keys()].filter((leaf) => rows.has(host.link.cuts?.rows[leaf] ?? -1)), rows);
  host.repaint();
}

/** @param {ActedOn} panel */
export function clear(panel) {
  selectPoints(panel, []);
  tell(panel, "clear");
}

/** @param {ActedOn} panel @param {Pair[]} path */
export function endDrag(panel, path) {
  const { plot, points, use } = panel;
  if (!plot || use.drag === "level") return;
  if (use.drag === "box") {
    const ends = [path[0], path[path.length - 1]];
    const spans = [plot.x, plot.y].map((scale, i) => ends.map((end) => Math.round(scale.value(end[i]))).sort((a, b) => a - b));
    return selectSpans(panel, spans);
  }
  if (use.drag === "lasso" && points) selectPoints(panel, pointsIn(points, plot, path, panel.context));
  tell(panel, use.drag, path);
}

/** @param {ActedOn} panel @param {Pair} place */
export function click(panel, place) {
  const { plot, points, marks, use, host } = panel;
  if (!plot) return;
  if (use.click === "bar") return moveCut(panel, Math.round(plot.x.value(place[0])));
  if (use.click === "level") return dragCut(panel, place);
  if (use.click === "branch") {
    const [start, stop] = branchAt(marksOf(marks, "Strokes")[0], plot, place);
    return stop - start < host.link.n ? selectSpans(panel, [[start, stop]]) : clear(panel);
  }
  if (use.click === "place") return tell(panel, "click", [place]);
  const i = points ? pointAt(points, plot, place) : -1;
  if (i < 0 && ["box", "lasso"].includes(use.drag)) clear(panel);
  else if (use.click === "row") tell(panel, "row", [], { number: points?.rows?.[i] });
  else if (use.drag === "lasso") endDrag(panel, [[-1, -1], [1, -1], [1, 1], [-1, 1]].map(([dx, dy]) => [place[0] + 5 * dx, place[1] + 5 * dy]));
}

/** @param {ActedOn} panel @param {string} key */
export function press(panel, key) {
  const { use, host } = panel;
  if (key in ARROWS && (use.drag === "level" || use.click === "bar")) moveCut(panel, host.link.k + ARROWS[key][0] + ARROWS[key][1]);
  else if (key === "Escape" && host.link.rows.size) clear(panel);
  else tell(panel, "key", [], { key });
}

/** The rows at a place, and words for them. @param {ActedOn} panel @param {Pair} place @returns {[number[], string]} */
function reading({ chart, plot, points, marks, host: { link: { cuts } } }, place) {
  if (!plot || !chart?.x) return [[], ""];
  const [x, y] = [place[0] - plot.left, place[1] - plot.top];
  if (x < 0 || y < 0 || x >= plot.width || y >= plot.height) return [[], ""];
  const i = points ? pointAt(points, plot, place) : -1;
  if (points?.rows && points.names && i >= 0) return [[points.rows[i]], `Row ${points.names[i]}`];
  if (!cuts || !chart.x.tree_order) return [[], ""];
  const cell = cellAt(marksOf(marks, "Matrix"), plot, place);
  const leaves = cell?.leaves ?? [Math.floor(plot.x.value(place[0]))];
  const names = leaves.map((leaf) => cuts.names[leaf]).join(" and ");
  return [leaves.map((leaf) => cuts.rows[leaf]), cell ? `Rows ${names}\n${cell.reading}` : `Row ${names}`];
}

/** @param {ActedOn} panel @param {Pair | null} place */
export function hover(panel, place) {
  const { tip, size, host } = panel;
  const [rows, words] = place ? reading(panel, place) : [[], ""];
  Object.assign(tip, { textContent: words, hidden: !words });
  panel.canvas.title = words ? "" : panel.use.hint;
  if (panel.chart?.y?.tree_order) {
    // Under the matrix, which it would hide.
    const top = `${((panel.plot?.top ?? 0) + (panel.plot?.height ?? 0) + 2) * size.magnified}px`;
    Object.assign(tip.style, { left: "50%", top, translate: "-50% 0" });
  } else if (place) {
    const [x, y] = [place[0] / size.width, place[1] / size.height];
    Object.assign(tip.style, { left: `${100 * x}%`, top: `${100 * y}%`, translate: `${-100 * x}% ${y > 0.5 ? "calc(-100% - 12px)" : "18px"}` });
  }
  if (String(rows) === String(host.link.hovered)) return;
  host.link.hovered = rows;
  host.repaint((each) => each.points);
}
