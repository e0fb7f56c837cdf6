
const ICONS = {
  rewind: "M1 1h2v10H1zM11 1v10L4 6z",
  back: "M8 1l1.4 1.4L5.8 6l3.6 3.6L8 11 3 6z",
  play: "M2 1l9 5-9 5z",
  pause: "M2 1h3v10H2zM7 1h3v10H7z",
  forward: "M4 1L2.6 2.4 6.2 6 2.6 9.6 4 11l5-5z",
  end: "M9 1h2v10H9zM1 1v10l7-5z",
};

/** @param {HTMLElement} button @param {keyof ICONS} icon @param {string} label */
function dress(button, icon, label) {
  button.innerHTML = `<svg viewBox="0 0 12 12"><path d="${ICONS[icon]}"/></svg>`;
  button.title = label;
  button.setAttribute("aria-label", label);
}

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  let timer = 0;
  /** @param {number} value */
  function go(value) {
    model.set("value", Math.max(model.get("min"), Math.min(model.get("max"), value)));
    model.save_changes();
  }
  function pause() {
    clearInterval(timer);
    timer = 0;
    dress(play, "play", "Play");
  }
  function advance() {
    const state = el.closest(".eac-dashboard")?.querySelector(".eac-status")?.getAttribute("data-state");
    if (state === "error" || model.get("value") >= model.get("max")) pause();
    else if (state !== "busy" && state !== "pending") go(model.get("value") + 1);
  }
  function start() {
    if (model.get("value") >= model.get("max")) go(model.get("min"));
    timer = setInterval(advance, model.get("interval"));
    dress(play, "pause", "Pause");
  }
  /** @param {keyof ICONS} icon @param {string} label @param {() => number} target */
  function addButton(icon, label, target) {
    const button = el.appendChild(document.createElement("button"));
    dress(button, icon, label);
    button.onclick = () => (pause(), go(target()));
    return button;
  }

  el.classList.add("eac-player");
  addButton("rewind", "Rewind", () => model.get("min"));
  addButton("back", "Step back", () => model.get("value") - 1);
  const play = addButton("play", "Play", () => 0);
  play.onclick = () => (timer ? pause() : start());
  addButton("forward", "Step forward", () => model.get("value") + 1);
  addButton("end", "Go to the end", () => model.get("max"));
  const slider = Object.assign(document.createElement("input"), { type: "range" });
  slider.oninput = () => (pause(), go(slider.valueAsNumber));
  const readout = document.createElement("span");
  el.append(slider, readout);

  function show() {
    const [min, max, value, noun] = ["min", "max", "value", "noun"].map((name) => model.get(name));
    Object.assign(slider, { min, max, value, title: `${noun} to show` });
    readout.textContent = `${noun} ${value} of ${max}`;
  }
  for (const name of ["min", "max", "value", "noun"]) model.on(`change:${name}`, show);
  show();
  return pause;
}

export default { render };
