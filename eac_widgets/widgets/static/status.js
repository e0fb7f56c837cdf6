// The status line. Its classes also dim the dashboard's pictures while they are out of date.
// Every dashboard has one, so it also sees to the keys, tooltips and fold of the standard controls.

// Pictures that keep up with a slider are not dimmed, which would flicker.
const GRACE_MS = 200;
const KERNEL_CHECK_MS = 1000;
const GONE = "This dashboard has lost its kernel. Run the cell to use its controls again.";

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
 * Puts a tooltip on the whole of a control, and gives a slider's handle the name that it lacks.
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
  const pointer = Object.assign(document.createElement("button"), { onclick: () => model.send({}) });
  el.append(bar, text, pointer);

  let timer = 0;
  let overdue = false;
  let gone = false;
  function show() {
    pointer.textContent = model.get("pointer");
    pointer.hidden = gone || !pointer.textContent;
    if (gone) return void ([el.dataset.state, text.textContent, bar.hidden] = ["gone", GONE, true]);
    const [error, stage, stale] = ["error", "stage", "stale"].map((name) => model.get(name));
    const working = stage || (overdue && !error ? "Updating…" : "");
    const failure = error && (stale ? `Out of date. ${error}` : error);
    el.dataset.state = working ? "busy" : error ? "error" : stale ? "pending" : "ready";
    el.closest(".eac-dashboard")?.classList.toggle("eac-stale", Boolean(stale && (overdue || error)));
    const words = working || failure || model.get("summary");
    if (words !== text.textContent) text.textContent = words;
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

  // No event tells a widget that its kernel has restarted or shut down. Only Jupyter's own front
  // ends have a `kernel` to ask.
  const watching = setInterval(() => {
    const kernel = model.widget_manager?.kernel;
    const lost = kernel === null || kernel?.status === "dead" || kernel?.hasComm?.(model.get("comm_id")) === false;
    const dashboard = el.closest(".eac-dashboard");
    if (lost === gone || !dashboard) return;
    dashboard.classList.toggle("eac-gone", (gone = lost));
    dashboard.classList.remove("eac-stale");
    for (const part of dashboard.querySelectorAll(":scope > .eac-row, :scope > .eac-more")) part.toggleAttribute("inert", gone);
    show();
  }, KERNEL_CHECK_MS);

  for (const name of ["summary", "pointer", "error", "stage", "done"]) model.on(`change:${name}`, show);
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
    clearInterval(watching);
    folding.disconnect();
  };
}

export default { render };
