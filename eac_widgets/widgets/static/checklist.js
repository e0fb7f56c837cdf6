// A list of names, each with a tick box and a remark. Names are set as text, never as HTML.

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  el.classList.add("eac-checklist");

  function tick() {
    const ticked = new Set(model.get("ticked"));
    for (const box of el.querySelectorAll("input")) box.checked = ticked.has(box.value);
  }

  /** @param {[string, string]} item */
  function line([name, remark]) {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", value: name });
    box.onchange = () => model.send({ name, ticked: box.checked });
    const label = document.createElement("label");
    label.title = `${model.get("hint")}: ${name}${remark && ` (${remark})`}`;
    const texts = [name, remark].map((textContent) =>
      Object.assign(document.createElement("span"), { textContent }),
    );
    label.append(box, ...texts);
    return label;
  }

  function list() {
    const focused = [...el.querySelectorAll("input")].findIndex((box) => box.matches(":focus"));
    el.replaceChildren(...model.get("items").map(line));
    el.querySelectorAll("input")[focused]?.focus();
    tick();
  }

  model.on("change:items", list);
  model.on("change:ticked", tick);
  list();
}

export default { render };
