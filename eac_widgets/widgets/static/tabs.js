// The tabs of a dashboard: a row of groups, and beside it the tabs of the open group.

/** @typedef {[name: string, label: string, tooltip: string]} Entry */

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  /** @type {[label: string, tabs: Entry[]][]} */
  const groups = model.get("groups");
  const [outer, inner] = ["eac-groups", "eac-members"].map((className) =>
    el.appendChild(Object.assign(document.createElement("div"), { className })),
  );
  /** @param {Entry} entry */
  function button([value, textContent, title]) {
    const onclick = () => (model.set("value", value), model.save_changes());
    return Object.assign(document.createElement("button"), { value, textContent, title, onclick });
  }
  const members = groups.map(([, tabs]) => (tabs.length > 1 ? tabs.map(button) : []));
  const heads = groups.map(([label, tabs]) =>
    button([tabs[0][0], label, tabs.length > 1 ? tabs.map((tab) => tab[1]).join(", ") : tabs[0][2]]),
  );
  outer.append(...heads);

  function show() {
    const value = model.get("value");
    const open = groups.findIndex(([, tabs]) => tabs.some(([name]) => name === value));
    heads.forEach((head, i) => (head.ariaPressed = String(i === open)));
    for (const tab of members.flat()) tab.ariaPressed = String(tab.value === value);
    if (inner.firstChild !== members[open]?.[0]) inner.replaceChildren(...(members[open] ?? []));
  }
  el.classList.add("eac-tabs");
  model.on("change:value", show);
  show();
}

export default { render };
