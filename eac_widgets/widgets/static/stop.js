// The button that stops long work, and resumes it.

/** @type {Record<string, string>} */
const TOOLTIPS = { Stop: "Keep the fits that are finished", Resume: "Run the fits that are left" };

/** @param {{model: any, el: HTMLElement}} widget */
function render({ model, el }) {
  const button = Object.assign(document.createElement("button"), { className: "jupyter-button" });
  el.append(button);
  let unanswered = false;

  // A kernel reads no message while a cell runs, so a cell that waits for the work is interrupted.
  // Only Jupyter's own front ends have a `kernel` to ask.
  function interrupt() {
    const kernel = model.widget_manager?.kernel;
    if (!unanswered || !model.get("awaited") || !kernel?.interrupt) return false;
    unanswered = false;
    kernel.interrupt();
    return true;
  }
  function show() {
    const action = model.get("action");
    unanswered = false;
    Object.assign(button, { textContent: action || "Stop", title: TOOLTIPS[action] ?? "No fits are left", disabled: !action });
  }
  button.onclick = () => {
    const action = model.get("action");
    unanswered = action === "Stop";
    button.disabled = unanswered; // A second interrupt would end the cell with an error.
    if (!interrupt()) model.send({ action });
  };
  model.on("change:action", show);
  model.on("change:awaited", interrupt); // Under Run All, a press queues behind the cell that will wait.
  show();
}

export default { render };
