// A button that sends a file to the kernel, or saves one from it, a chunk at a time.

/** @typedef {{name: string, failed: boolean, chunks: BlobPart[]}} Reply */

/** @param {{model: any, el: HTMLElement}} context */
function render({ model, el }) {
  const button = document.createElement("button");
  button.className = "jupyter-button";
  button.title = model.get("hint");
  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  el.append(button, ...(model.get("chunk_bytes") ? [picker] : []));

  // Every view of the widget hears every reply, so each transfer has an id of its own.
  let current = 0;
  /** @type {BlobPart[]} */
  let chunks = [];
  /** @type {(reply: Reply) => void} */
  let resolve = () => {};

  /** @param {any} message @param {BlobPart[]} buffers */
  function receive(message, buffers) {
    if (message.id !== current) return;
    if ("failed" in message) resolve({ ...message, chunks: chunks.splice(0) });
    else chunks.push(...buffers);
  }

  /** @param {object} request @param {ArrayBuffer[]} buffers @returns {Promise<Reply>} */
  function ask(request, buffers) {
    return new Promise((settle) => {
      [resolve, chunks] = [settle, []];
      model.send(request, undefined, buffers);
    });
  }

  /** @param {string} [activity] */
  function show(activity) {
    button.textContent = activity ?? model.get("label");
    button.setAttribute("aria-busy", String(Boolean(activity)));
  }

  /** @param {File} file */
  async function upload(file) {
    const [id, step] = [(current = Math.random()), model.get("chunk_bytes")];
    for (let offset = 0; offset === 0 || offset < file.size; offset += step) {
      show(`${Math.floor((100 * offset) / (file.size || 1))}%`);
      const chunk = await file.slice(offset, offset + step).arrayBuffer();
      if (id !== current) return;
      const reply = await ask({ id, name: file.name, size: file.size, offset }, [chunk]);
      if (reply.failed) break;
    }
    show();
  }

  async function download() {
    show("Wait…");
    const reply = await ask({ id: (current = Math.random()) }, []);
    show();
    if (reply.failed) return;
    const href = URL.createObjectURL(new Blob(reply.chunks));
    Object.assign(document.createElement("a"), { href, download: reply.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  button.onclick = () => (model.get("chunk_bytes") ? picker.click() : download());
  picker.onchange = () => {
    const file = picker.files?.[0];
    picker.value = ""; // So that the same file can be chosen again, once mended.
    if (file) upload(file).catch(() => show("Unreadable"));
  };
  model.on("msg:custom", receive);
  show();
  return () => model.off("msg:custom", receive);
}

export default { render };
