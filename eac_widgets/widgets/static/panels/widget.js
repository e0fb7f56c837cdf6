// A stage in a notebook.

import { Stage } from "./stage.js";

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  /** @type {Use[]} */
  const uses = model.get("uses");
  const stage = new Stage(el, uses, model.get("theme"), (message) => model.send(message));
  const parts = ["cuts", "cursor", "selection", ...uses.flatMap(({ name }) => [`marks ${name}`, `rest ${name}`])];
  const update = () => stage.update(model.get("shown"), Object.fromEntries(parts.map((part) => [part, model.get(part)])));
  // One message changes several traits, and all of them are set before the first is announced.
  for (const name of ["shown", ...parts]) model.on(`change:${name}`, update);
  model.on("msg:custom", (/** @type {{name: string}} */ { name }, /** @type {DataView<ArrayBuffer>[]} */ [packed]) => stage.refine(name, packed));
  update();
  return () => stage.close();
}

export default { render };
