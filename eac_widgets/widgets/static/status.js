// @ts-check
// The status line. Its classes also dim the dashboard's pictures while they are out of date.

// Pictures that keep up with a slider are not dimmed, which would flicker.
const GRACE_MS = 200;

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
  requestAnimationFrame(show); // By then it is inside its dashboard.
  return () => clearTimeout(timer);
}

export default { render };
