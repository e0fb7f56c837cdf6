// @ts-check
// Shows the kernel's picture, draws feedback for a drag, and reports the pointer as shares of
// the picture's width and height.

/** @typedef {[number, number]} Point */

const CLICK_PIXELS = 4;
const FONT_PIXELS = 13; // The least --eac-font.
const KEYS = ["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown", "Escape", "Enter"];
const SVG = "http://www.w3.org/2000/svg";

/** The outline that shows a drag, as an SVG path. @param {string} kind @param {Point[]} path */
function outline(kind, path) {
  const [[x0, y0], [x, y]] = [path[0], path[path.length - 1]];
  if (kind === "level") return `M0 ${y}H1`;
  if (kind === "box") return `M${x0} ${y0}H${x}V${y}H${x0}Z`;
  return `M${path.join("L")}${kind === "lasso" ? "Z" : ""}`;
}

/** A Blob costs a trip to another process, but not every browser has ImageDecoder. */
async function decode(/** @type {DataView<ArrayBuffer>} */ data) {
  if (typeof ImageDecoder === "undefined") {
    const image = await createImageBitmap(new Blob([data]));
    return { image, width: image.width, height: image.height };
  }
  const decoder = new ImageDecoder({ data, type: "image/jpeg" });
  const { image } = await decoder.decode();
  decoder.close();
  return { image, width: image.displayWidth, height: image.displayHeight };
}

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const canvas = document.createElement("canvas");
  const overlay = document.createElementNS(SVG, "svg");
  const feedback = overlay.appendChild(document.createElementNS(SVG, "path"));
  const tip = Object.assign(document.createElement("div"), { className: "eac-tip", hidden: true });
  overlay.setAttribute("viewBox", "0 0 1 1");
  overlay.setAttribute("preserveAspectRatio", "none");
  canvas.setAttribute("role", "img");
  canvas.dataset.panel = model.get("name");
  el.append(canvas, overlay, tip);

  let asked = 0;
  let painted = 0;
  async function paint() {
    const [bytes, number] = [model.get("image"), ++asked];
    if (!bytes?.byteLength) return;
    const description = model.get("description");
    const picture = await decode(bytes);
    if (number > painted) {
      painted = number; // Decoding can finish out of order.
      if (canvas.width !== picture.width) canvas.width = picture.width;
      if (canvas.height !== picture.height) canvas.height = picture.height;
      canvas.getContext("2d", { alpha: false })?.drawImage(picture.image, 0, 0);
      canvas.setAttribute("aria-label", description);
      canvas.dataset.frame = String(number);
    }
    picture.image.close();
  }

  function describeUse() {
    canvas.title = model.get("hover") ? "" : model.get("hint");
    canvas.setAttribute("aria-description", model.get("hint"));
    canvas.tabIndex = model.get("hint") ? 0 : -1;
    el.dataset.drag = model.get("drag") || (model.get("hint") ? "click" : "");
  }

  let resizing = 0;
  function reportSize() {
    const { width, height } = el.getBoundingClientRect();
    if (width < 60 || height < 40) return; // Hidden.
    // Where the dashboard's text is larger, the kernel draws a smaller picture in as many pixels.
    const zoom = el.closest(".eac-dashboard") ? parseFloat(getComputedStyle(el).fontSize) / FONT_PIXELS : 1;
    const ratio = Math.min(devicePixelRatio, 4) * zoom;
    model.set("size", [Math.min(width, 3000) / zoom, Math.min(height, 2000) / zoom, ratio]);
    model.save_changes();
  }
  function resized() {
    clearTimeout(resizing);
    resizing = setTimeout(reportSize, 30);
  }
  const observer = new ResizeObserver(resized);
  observer.observe(el);
  const listeners = new AbortController();
  window.addEventListener("resize", resized, { signal: listeners.signal }); // Zooming fires it.

  /** @type {object | null} */
  let waiting = null;
  let cooling = false;
  /** Send at once, but no more than one message a frame; the latest wins. @param {object} message */
  function stream(message) {
    if (cooling) return void (waiting = message);
    model.send(message);
    [cooling, waiting] = [true, null];
    requestAnimationFrame(() => {
      cooling = false;
      if (waiting) stream(waiting);
    });
  }

  /** @type {Point[] | null} */
  let path = null;
  let dragging = false;
  let inside = false;
  let nudge = 0;
  /** @param {PointerEvent} event @returns {Point} */
  function locate(event) {
    const box = el.getBoundingClientRect();
    return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
  }
  function showTip() {
    tip.textContent = model.get("tip");
    tip.hidden = !inside || dragging || !tip.textContent;
  }
  function endDrag() {
    [path, dragging] = [null, false];
    feedback.removeAttribute("d");
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    path = [locate(event)];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const [point, kind] = [locate(event), model.get("drag")];
    inside = true;
    if (path && kind) {
      const [dx, dy] = [point[0] - path[0][0], point[1] - path[0][1]];
      dragging ||= Math.hypot(dx * el.clientWidth, dy * el.clientHeight) > CLICK_PIXELS;
      path.push(point);
      if (dragging) feedback.setAttribute("d", outline(kind, path));
      if (dragging && kind === "level") stream({ kind, path: [path[0], point] });
    } else if (model.get("hover")) {
      tip.style.top = point[1] > 0.5 ? "" : `calc(${100 * point[1]}% + 18px)`;
      tip.style.bottom = point[1] > 0.5 ? `calc(${100 - 100 * point[1]}% + 12px)` : "";
      stream({ kind: "hover", path: [point] });
      // TCP holds a small reply until the browser acknowledges the server's last message, which
      // takes 40 ms once the pointer rests. Sending anything acknowledges it at once.
      const before = asked;
      clearTimeout(nudge);
      nudge = setTimeout(() => inside && asked === before && stream({ kind: "hover", path: [point] }), 16);
    }
    showTip();
  };
  canvas.onpointerup = (event) => {
    const kind = dragging ? model.get("drag") : "click";
    if (path && kind !== "level") model.send({ kind, path: dragging ? path : [locate(event)] });
    endDrag();
  };
  canvas.onpointercancel = endDrag;
  canvas.onpointerleave = () => {
    inside = false;
    showTip();
    if (model.get("hover")) stream({ kind: "leave" });
  };
  canvas.onkeydown = (event) => {
    if (!KEYS.includes(event.key) || event.shiftKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    model.send({ kind: "key", key: event.key });
  };

  model.on("change:image", paint);
  model.on("change:tip", showTip);
  for (const name of ["drag", "hint", "hover"]) model.on(`change:${name}`, describeUse);
  describeUse();
  paint();
  return () => {
    observer.disconnect();
    listeners.abort();
    clearTimeout(resizing);
  };
}

export default { render };
