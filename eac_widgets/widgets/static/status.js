// @ts-check
// The status line. Its classes also dim the dashboard's pictures while they are out of date.
// Every dashboard has one, so it also sees to the keys, tooltips and fold of the standard controls.

// Pictures that keep up with a slider are not dimmed, which would flicker.
const GRACE_MS = 200;
const ONE_LINE = 135; // Characters. Counting them, unlike measuring, forces no layout.

/**
 * Keys pressed on a control are the control's. JupyterLab would take Enter and the arrows to move
 * between cells, and "m", typed in a list to reach "moons", to turn the cell into Markdown.
 * Shift+Enter, Ctrl+S and the like still reach it.
 * @param {KeyboardEvent} event
 */
function keepKey(event) {
  const runsCell = event.shiftKey && event.key === "Enter";
  if (!(runsCell || event.ctrlKey || event.metaKey || event.altKey)) event.stopPropagation();
}

/**
 * ipywidgets gives a dropdown no tooltip, a slider one on its label alone, and a handle no name.
 * @param {Event} event @param {Record<string, string>} tooltips
 */
function completeControl({ target }, tooltips) {
  const control = /** @type {Element} */ (target).closest(".widget-inline-hbox:not([title])");
  const label = control?.querySelector("label");
  if (!control || !label?.textContent) return;
  control.setAttribute("title", (label.title = tooltips[label.textContent] ?? label.title));
  for (const part of control.querySelectorAll(".noUi-handle, .widget-readout")) {
    part.setAttribute("aria-label", label.textContent);
  }
}

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const text = document.createElement("span");
  const bar = document.createElement("progress");
  el.classList.add("eac-status");
  el.setAttribute("role", "status");
  el.append(bar, text);

  let timer = 0;
  let overdue = false;
  function show() {
    const [error, stage, stale] = ["error", "stage", "stale"].map((name) => model.get(name));
    const working = stage || (overdue && !error ? "Updating…" : "");
    const failure = error && (stale ? `Out of date. ${error}` : error);
    el.dataset.state = working ? "busy" : error ? "error" : stale ? "pending" : "ready";
    el.closest(".eac-dashboard")?.classList.toggle("eac-stale", Boolean(stale && (overdue || error)));
    const words = working || failure || model.get("summary");
    if (words !== text.textContent) text.textContent = text.title = words;
    text.classList.toggle("eac-long", !error && words.length > ONE_LINE);
    bar.hidden = !working;
    if (!working) return;
    bar.setAttribute("aria-label", working);
    if (stage && model.get("done") > 0) bar.value = model.get("done");
    else bar.removeAttribute("value");
  }
  function restartGrace() {
    clearTimeout(timer);
    overdue = false;
    if (model.get("stale")) timer = setTimeout(() => ((overdue = true), show()), GRACE_MS);
    show();
  }

  for (const name of ["summary", "error", "stage", "done"]) model.on(`change:${name}`, show);
  model.on("change:stale", restartGrace);
  restartGrace();
  const folding = new ResizeObserver(([{ target, contentRect }]) =>
    target.parentElement?.style.setProperty("--eac-unfolded", `${contentRect.height}px`),
  );
  requestAnimationFrame(() => {
    show(); // By now it is inside its dashboard.
    const dashboard = /** @type {HTMLElement | null} */ (el.closest(".eac-dashboard"));
    const fold = dashboard?.querySelector(".eac-more");
    if (fold) folding.observe(fold);
    dashboard?.addEventListener("keydown", keepKey);
    for (const kind of ["pointerover", "focusin"]) {
      dashboard?.addEventListener(kind, (event) => completeControl(event, model.get("tooltips")));
    }
  });
  return () => {
    clearTimeout(timer);
    folding.disconnect();
  };
}

export default { render };
