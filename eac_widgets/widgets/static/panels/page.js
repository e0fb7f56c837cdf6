// A stage in a saved page, with a control for each setting that was computed ahead.

import { addElement } from "./panel.js";
import { Stage } from "./stage.js";

/** @typedef {{summary: string, report: string, parts: Record<string, number>}} Result */
/** @type {{uses: Use[], theme: Theme, settings: {name: string, values: string[], first: number}[], results: Result[], blobs: string[]}} */
const page = JSON.parse(document.querySelector("#eac-page")?.textContent ?? "");
const [bar, summary, board, report] = [".eac-row", ".eac-summary", ".eac-stage", ".eac-report"].map(
  (selector) => /** @type {HTMLElement} */ (document.querySelector(selector)),
);
const blobs = page.blobs.map((text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0)));

const lists = page.settings.map(({ name, values, first }) => {
  const list = addElement(addElement(bar, "label", { textContent: `${name} ` }), "select", { onchange: showResult });
  list.append(...values.map((value) => new Option(value)));
  return Object.assign(list, { selectedIndex: first, ariaLabel: name });
});

/** @param {{kind: string, key?: string}} message */
function answer({ kind, key }) {
  stage.gesture = 0; // No kernel can be late.
  if (kind === "cut") summary.classList.add("eac-recut");
  if (key !== "a") return;
  summary.classList.remove("eac-recut");
  stage.link.cut(stage.parts.cursor.k);
  stage.repaint();
}
const stage = new Stage(board, page.uses, page.theme, answer);

function showResult() {
  const result = page.results[lists.reduce((index, list) => index * list.length + list.selectedIndex, 0)];
  summary.textContent = result.summary;
  report.innerHTML = result.report; // The user's words in it are escaped.
  summary.classList.remove("eac-recut");
  // A copy of the cursor counts as a change, so each result opens at its own cut.
  const parts = Object.entries(result.parts).map(([part, i]) => [part, part === "cursor" ? blobs[i].slice() : blobs[i]]);
  stage.update(page.uses.map(({ name }) => name), Object.fromEntries(parts));
}
showResult();
