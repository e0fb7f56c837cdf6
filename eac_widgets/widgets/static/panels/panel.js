// One panel on the page: a canvas, its buttons, and what is in view.

import { scaleOf } from "./axes.js";
import { drawChart } from "./chart.js";
import { wordsAt } from "./link.js";
import { marksOf } from "./picking.js";

const LEAST_FONT = 13; // The least --eac-font.
const SVG = "http://www.w3.org/2000/svg";
const REST_MS = 200;

/** @typedef {{link: import("./link.js").Link, theme: Theme, send(message: object): void, repaint(which?: (panel: Panel) => unknown): void}} Host */

/** @template {keyof HTMLElementTagNameMap} Tag @param {Element} parent @param {Tag} tag @param {object} properties */
export function addElement(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export class Panel {
  /** @type {Chart | null} */
  chart = null;
  /** @type {Plot | null} */
  plot = null;
  /** @type {Matrix | null} A finer part of the chart's matrix. */
  detail = null;
  /** @type {[Pair, Pair] | null} The limits of a scatter plot that is zoomed. */
  zoomed = null;
  size = { width: 0, height: 0, magnified: 1, tools: 0 };
  frames = 0;
  resting = 0;
  asked = "";

  /** @param {Use} use @param {Host} host */
  constructor(use, host) {
    this.use = use;
    this.host = host;
    this.frame = Object.assign(document.createElement("div"), { className: "eac-canvas" });
    this.frame.style.gridArea = use.name;
    this.frame.dataset.drag = use.drag || (use.click ? "click" : "");
    this.frame.classList.toggle("eac-zooms", use.zoom);
    this.canvas = addElement(this.frame, "canvas", { tabIndex: use.hint ? 0 : -1 });
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-description", use.hint);
    this.canvas.dataset.panel = use.name;
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { willReadFrequently: true }));
    this.outline = this.frame.appendChild(document.createElementNS(SVG, "svg")).appendChild(document.createElementNS(SVG, "path"));
    this.tools = addElement(this.frame, "div", { className: "eac-tools" });
    this.tip = addElement(this.frame, "div", { className: "eac-tip", hidden: true });
    this.observer = new ResizeObserver(() => this.measure());
    this.observer.observe(this.frame);
  }

  get marks() {
    const [first, ...others] = this.chart?.marks ?? [];
    return [first, this.detail, ...others, ...(this.chart?.overlay ?? [])].filter((mark) => !!mark);
  }

  /** The points that are rows of the data, if any. */
  get points() {
    return marksOf(this.marks, "Points").find((mark) => mark.rows);
  }

  get isZoomed() {
    const { link } = this.host;
    return Boolean(this.zoomed || (this.chart?.x?.tree_order && link.window.span < link.n));
  }

  measure() {
    const { width, height } = this.frame.getBoundingClientRect();
    if (width < 40 || height < 30) return void (this.size.width = 0);
    // Where the dashboard's text is larger, all of the picture grows with it.
    const magnified = Math.max(1, parseFloat(getComputedStyle(this.frame).fontSize) / LEAST_FONT);
    this.size = { width: width / magnified, height: height / magnified, magnified, tools: this.tools.offsetWidth / magnified };
    this.canvas.width = Math.round(width * devicePixelRatio);
    this.canvas.height = Math.round(height * devicePixelRatio);
    this.outline.setAttribute("transform", `scale(${magnified})`);
    this.paint();
  }

  /** @param {Chart | null} chart */
  show(chart) {
    const limits = (/** @type {Chart | null} */ of) => String([of?.x?.limits, of?.y?.limits]);
    if (chart?.marks !== this.chart?.marks) this.detail = null;
    if (limits(chart) !== limits(this.chart)) this.zoomed = null;
    this.chart = chart;
  }

  /** @param {Chart} chart @returns {[Pair, Pair]} */
  limitsOf({ x, y }) {
    const { k, window: { left, top, span } } = this.host.link;
    if (this.zoomed) return this.zoomed;
    if (x.ends) return [[x.limits[0], x.ends[Math.min(k, x.ends.length) - 1] + 0.5], y.limits];
    return [x.tree_order && span ? [left, left + span] : x.limits, y.tree_order && span ? [top + span, top] : y.limits];
  }

  paint() {
    const { chart, context, canvas, size, host: { link, theme } } = this;
    if (!size.width) return;
    const ratio = devicePixelRatio * size.magnified;
    context.setTransform(ratio, 0, 0, ratio, 0, 0);
    Object.assign(context, { fillStyle: "#fff" }).fillRect(0, 0, size.width + 1, size.height + 1);
    if (!chart) return;
    if (chart.picture) {
      const { width, height } = size;
      context.drawImage(chart.picture, 0, 0, width, height);
      this.plot = { left: 0, top: 0, width, height, x: scaleOf([0, 1], 0, width), y: scaleOf([0, 1], 0, height) };
    } else {
      this.plot = drawChart({ context, link, theme }, chart, this.marks, { ...size, limits: this.limitsOf(chart) });
    }
    canvas.setAttribute("aria-label", wordsAt(chart.description, link.k));
    canvas.dataset.frame = String(++this.frames);
    // The data coordinates of the canvas's edges, by which a script can aim at a place.
    const { x, y } = this.plot;
    canvas.dataset.edges = [x.value(0), x.value(size.width), y.value(0), y.value(size.height)].join(" ");
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.askForMore(), chart.picture ? 30 : REST_MS);
  }

  /** A picture of this size, or a finer part of the matrix, where the kernel has to make it. */
  askForMore() {
    const { chart, plot, canvas, size, host, use: { name } } = this;
    if (chart?.picture && Math.abs(chart.picture.width - canvas.width) + Math.abs(chart.picture.height - canvas.height) > 3) {
      // Once for each size, or two views of one board would take turns for ever.
      const wanted = [size.width, size.height, devicePixelRatio * size.magnified];
      if (String(wanted) !== this.asked) host.send({ name, kind: "size", size: wanted });
      this.asked = String(wanted);
    }
    if (!chart?.detail || !plot) return;
    const { left, top, span } = host.link.window;
    const serves = marksOf(this.marks, "Matrix").some(({ window: [a, b, c, d], columns }) => {
      const cells = columns.length / (b - a);
      return a <= left && left + span <= b && c <= top && top + span <= d && (cells >= 1 || cells * span > 0.6 * Math.min(plot.width, 800));
    });
    const around = (/** @type {number} */ start) => [Math.floor(start - span / 4), Math.ceil(start + 1.25 * span)];
    if (!serves) host.send({ name, kind: "detail", window: [...around(left), ...around(top)] });
  }

  /** Zoom in by `factor` around a place, after moving the view with the pointer.
   * @param {number} factor @param {Pair} place @param {Pair} moved @returns {boolean} Whether anything changed. */
  zoom(factor, [x, y], [dx, dy] = [0, 0]) {
    const { chart, plot, host } = this;
    if (!chart || !plot || !this.use.zoom) return false;
    const { link } = host;
    const before = JSON.stringify([this.zoomed, link.window]);
    if (chart.x.tree_order) factor = link.window.span / link.spanAfter(factor);
    const scaled = (/** @type {Scale} */ scale, /** @type {number} */ at, /** @type {number} */ by) =>
      /** @type {Pair} */ (scale.limits.map((end) => scale.value(at - by) + (end - scale.value(at)) / factor));
    const [across, up] = [scaled(plot.x, x, dx), scaled(plot.y, y, dy)];
    if (chart.x.tree_order) {
      link.view(across[0], chart.y.tree_order ? up[1] : across[0], Math.min(link.n, link.window.span / factor));
    } else {
      const share = Math.min(...[across, up].map(([a, b], i) => (b - a) / -[chart.x, chart.y][i].limits.reduce((c, d) => c - d)));
      if (share > 1e-6) this.zoomed = share < 0.999 ? [across, up] : null;
    }
    if (before === JSON.stringify([this.zoomed, link.window])) return false;
    host.repaint((panel) => panel === this || (chart.x.tree_order && panel.chart?.x?.tree_order));
    return true;
  }

  close() {
    clearTimeout(this.resting);
    this.observer.disconnect();
  }
}
