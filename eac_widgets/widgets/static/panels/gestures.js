// Turns the mouse, touch, the wheel and keys on a panel into actions.

import { ARROWS, click, dragCut, endDrag, hover, press } from "./actions.js";
import { addElement } from "./panel.js";

/** @typedef {import("./panel.js").Panel} Touched */

const CLICK_PIXELS = 4;
const SCROLL_MS = 400;
const ZOOM_KEYS = { "+": 2, "=": 2, "-": 0.5, 0: 1e-9 };

/** @param {Touched} panel @param {MouseEvent} event @returns {Pair} */
function locate({ canvas, size }, event) {
  const box = canvas.getBoundingClientRect();
  return [(event.clientX - box.left) / size.magnified, (event.clientY - box.top) / size.magnified];
}

/** The outline that shows a drag, as an SVG path. @param {string} kind @param {Pair[]} path */
function outlineOf(kind, path) {
  const [[x0, y0], [x, y]] = [path[0], path[path.length - 1]];
  if (kind === "level") return `M0 ${y}H9999`;
  if (kind === "box") return `M${x0} ${y0}H${x}V${y}H${x0}Z`;
  return `M${path.join("L")}${kind === "lasso" ? "Z" : ""}`;
}

/** @param {Touched} panel */
function followPointers(panel) {
  const { canvas, use } = panel;
  /** @type {Map<number, Pair>} */
  const down = new Map();
  /** @type {Pair[]} */
  let path = [];
  /** @type {"" | "drag" | "pan"} */
  let doing = "";

  canvas.onpointerdown = (event) => {
    if (event.button > 1) return;
    down.set(event.pointerId, locate(panel, event));
    canvas.setPointerCapture(event.pointerId);
    path = [locate(panel, event)];
    doing = down.size > 1 || event.shiftKey || event.button === 1 ? "pan" : "";
    panel.outline.removeAttribute("d");
  };
  // JupyterLab would take Shift and a click to select cells.
  canvas.onmousedown = (event) => {
    if (doing !== "pan") return;
    event.preventDefault();
    event.stopPropagation();
  };
  canvas.onpointermove = (event) => {
    const [place, last] = [locate(panel, event), down.get(event.pointerId)];
    if (!last) return hover(panel, place);
    down.set(event.pointerId, place);
    if (!doing && Math.hypot(place[0] - path[0][0], place[1] - path[0][1]) > CLICK_PIXELS) {
      doing = use.drag ? "drag" : "pan";
      hover(panel, null);
    }
    if (doing === "pan") {
      // Two fingers zoom around the one that rests.
      const other = [...down].find(([id]) => id !== event.pointerId)?.[1];
      const apart = (/** @type {Pair} */ [x, y]) => (other ? Math.hypot(x - other[0], y - other[1]) + 1 : 1);
      const moved = /** @type {Pair} */ (place.map((at, i) => (at - last[i]) / down.size));
      const middle = /** @type {Pair} */ (place.map((at, i) => (at + (other ?? place)[i]) / 2));
      return void panel.zoom(apart(place) / apart(last), middle, moved);
    }
    path.push(place);
    if (doing) panel.outline.setAttribute("d", outlineOf(use.drag, path));
    if (doing && use.drag === "level") dragCut(panel, place);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    if (!down.delete(event.pointerId)) return;
    panel.outline.removeAttribute("d");
    if (event.type === "pointercancel" || doing === "pan") return;
    if (doing) return endDrag(panel, path);
    click(panel, locate(panel, event));
    if (event.pointerType === "touch") hover(panel, locate(panel, event));
  };
  canvas.onpointerleave = (event) => event.pointerType !== "touch" && hover(panel, null);
  canvas.onblur = () => hover(panel, null);
}

/** A page that is being scrolled goes on scrolling when a panel passes under the pointer.
 * @param {Touched} panel @param {AbortSignal} signal */
function followWheel(panel, signal) {
  let scrolled = -Infinity;
  addEventListener("wheel", (event) => event.defaultPrevented || (scrolled = event.timeStamp), { signal, passive: true });
  /** @param {WheelEvent} event */
  function turn(event) {
    if (event.timeStamp - scrolled < SCROLL_MS && !event.ctrlKey) return;
    const [dx, dy] = [event.deltaX, event.deltaY].map((delta) => delta * (event.deltaMode ? 30 : 1));
    const [sideways, steep] = [Math.abs(dx) > Math.abs(dy), event.ctrlKey ? 0.01 : 0.003];
    const factor = sideways ? 1 : Math.max(0.25, Math.min(4, Math.exp(-steep * dy)));
    const zoomed = panel.zoom(factor, locate(panel, event), [sideways ? -dx : 0, 0]);
    if (zoomed || event.ctrlKey || panel.isZoomed) event.preventDefault();
    if (zoomed) hover(panel, null);
  }
  if (panel.use.zoom) panel.canvas.addEventListener("wheel", turn, { passive: false });
}

/** @param {Touched} panel @param {string} key @param {boolean} shift @returns {boolean} Whether it was used. */
function useKey(panel, key, shift = false) {
  const { frame, plot, use } = panel;
  if (!plot) return false;
  const halves = [plot.width / 2, plot.height / 2];
  const middle = /** @type {Pair} */ ([plot.left + halves[0], plot.top + halves[1]]);
  if (key === "f" || (key === "Escape" && frame.classList.contains("eac-full"))) frame.classList.toggle("eac-full");
  else if (key in ZOOM_KEYS && use.zoom) panel.zoom(ZOOM_KEYS[/** @type {keyof ZOOM_KEYS} */ (key)], middle);
  else if (key in ARROWS && shift) panel.zoom(1, middle, /** @type {Pair} */ (ARROWS[key].map((sign, i) => -0.5 * sign * halves[i])));
  else if (!shift && (key in ARROWS || ["Escape", "Enter", ...use.buttons.map((button) => button[2])].includes(key))) press(panel, key);
  else return false;
  return true;
}

/** @param {Touched} panel @param {AbortSignal} signal */
export function listen(panel, signal) {
  const { canvas, tools, use } = panel;
  followPointers(panel);
  followWheel(panel, signal);
  canvas.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !useKey(panel, event.key, event.shiftKey)) return;
    event.preventDefault();
    event.stopPropagation();
  };
  const zooms = use.zoom && ["level", "box"].includes(use.drag) ? [["+", "Zoom in, or turn the wheel. Shift and a drag pans.", "+"], ["−", "Zoom out. The key 0 shows all.", "-"]] : [];
  const fill = `Fill the dashboard with this panel, or put it back (F). ${use.hint}`;
  for (const [textContent, title, key] of [...use.buttons, ...zooms, ["", fill, "f"]]) {
    const button = addElement(tools, "button", { textContent, title, onclick: () => useKey(panel, key) });
    // The panel itself takes these keys, so Tab need not stop at each button.
    if (!use.buttons.some((own) => own[2] === key) && use.hint) button.tabIndex = -1;
    if (key === "f") Object.assign(button, { className: "eac-fill", ariaLabel: `Enlarge ${use.name}` });
  }
}
