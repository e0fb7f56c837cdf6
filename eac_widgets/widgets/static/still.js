// Runs as the load handler of a <style> in the output before a dashboard. A notebook that is opened
// without its kernel has no model for the widget, and JupyterLab then marks the output's own
// element as a widget to show its error. This puts the saved picture there.

/** @param {HTMLStyleElement} style */
export default function (style) {
  const own = /** @type {HTMLElement | null} */ (style.closest(".lm-Widget.jp-OutputArea-child"));
  if (!own?.parentElement) return;
  own.hidden = true;
  own.style.display = "none";
  function replaceError() {
    const failed = own?.nextElementSibling?.querySelector(".jp-OutputArea-output.jupyter-widgets");
    if (!failed || failed.querySelector("img")) return;
    const words = Object.assign(document.createElement("p"), { textContent: "A saved picture. Run the cell to use the dashboard." });
    const picture = Object.assign(new Image(), { src: style.dataset.picture, alt: style.dataset.words });
    picture.style.maxWidth = "100%";
    failed.replaceChildren(words, picture);
  }
  const observer = new MutationObserver(() => {
    if (own.parentElement && !own.nextElementSibling?.querySelector(".eac-dashboard")) replaceError();
    else observer.disconnect();
  });
  observer.observe(own.parentElement, { childList: true, subtree: true });
  replaceError();
}
