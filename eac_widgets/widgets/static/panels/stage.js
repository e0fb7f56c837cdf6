// The panels of one board, kept in step with packed charts. It knows nothing of Jupyter.

import { listen } from "./gestures.js";
import { Link } from "./link.js";
import { Panel } from "./panel.js";
import { unpack } from "./unpack.js";

/** @typedef {ArrayBufferView<ArrayBuffer>} Packed */

/** @param {Packed} packed */
async function unpackPart(packed) {
  const part = await unpack(packed);
  return part?.png ? { ...part, picture: await createImageBitmap(new Blob([part.png])) } : part;
}

export class Stage {
  link = new Link();
  /** @type {Record<string, Packed>} */
  packed = {};
  /** @type {Record<string, any>} */
  parts = {};
  /** @type {Set<Panel>} */
  due = new Set();
  /** When the last gesture was sent. A cursor from before it is out of date. */
  gesture = 0;
  queue = Promise.resolve();
  listeners = new AbortController();

  /** @param {HTMLElement} el @param {Use[]} uses @param {Theme} theme @param {(message: any) => void} deliver */
  constructor(el, uses, theme, deliver) {
    this.el = el;
    this.theme = theme;
    this.deliver = deliver;
    this.panels = uses.map((use) => new Panel(use, this));
    const { signal } = this.listeners;
    for (const panel of this.panels) listen(panel, signal);
    // Zooming the page changes the pixel ratio, and may leave the panels' size alone.
    addEventListener("resize", () => this.panels.forEach((panel) => panel.measure()), { signal });
  }

  /** @param {any} message */
  send(message) {
    if ("path" in message) message.gesture = this.gesture = Math.max(Date.now(), this.gesture + 1);
    this.deliver(message);
  }

  /** Paints once, after all that the current event changes. @param {(panel: Panel) => unknown} which */
  repaint(which = () => true) {
    for (const panel of this.panels.filter(which)) this.due.add(panel);
    queueMicrotask(() => {
      for (const panel of this.due) panel.paint();
      this.due.clear();
    });
  }

  /** Shows these panels and parts, all in one frame. @param {string[]} shown @param {Record<string, Packed>} packed */
  update(shown, packed) {
    const changed = Object.keys(packed).filter((key) => packed[key] !== this.packed[key]);
    const unpacking = Promise.all(changed.map((key) => unpackPart(packed[key])));
    this.packed = packed;
    this.queue = this.queue.catch(reportError).then(async () => {
      (await unpacking).forEach((part, i) => (this.parts[changed[i]] = part));
      this.place(shown);
      for (const panel of this.panels) {
        const keys = [`marks ${panel.use.name}`, `rest ${panel.use.name}`];
        if (!keys.some((key) => changed.includes(key))) continue;
        panel.show(this.parts[keys[1]] && { ...this.parts[keys[0]], ...this.parts[keys[1]] });
        this.repaint((each) => each === panel);
      }
      if (changed.includes("cuts")) this.link.setCuts(this.parts.cuts);
      if (["cuts", "cursor", "selection"].some((key) => changed.includes(key))) this.follow(changed.includes("cuts"));
    });
  }

  /** @param {string[]} shown */
  place(shown) {
    const frames = this.panels.filter(({ use }) => shown.includes(use.name)).map(({ frame }) => frame);
    const { children } = this.el;
    if (frames.length !== children.length || frames.some((frame, i) => frame !== children[i])) this.el.replaceChildren(...frames);
  }

  /** Takes the kernel's cut and selection, unless a gesture has overtaken them. @param {boolean} newTree */
  follow(newTree) {
    const { link } = this;
    if (!this.parts.cursor) return;
    /** @type {Cursor} */
    const cursor = { ...this.parts.cursor, ...this.parts.selection };
    const late = cursor.gesture < this.gesture;
    const same = cursor.k === link.k && cursor.rows.length === link.rows.size && cursor.rows.every((row) => link.rows.has(row));
    if (!newTree && (late || same)) return;
    link.cut(cursor.k);
    link.select(cursor.leaves, cursor.rows);
    this.repaint();
  }

  /** @param {string} name @param {Packed} packed A finer part of that panel's matrix. */
  refine(name, packed) {
    this.queue = this.queue.then(async () => {
      const detail = await unpack(packed);
      this.repaint((panel) => panel.use.name === name && (panel.detail = detail));
    });
  }

  close() {
    this.listeners.abort();
    for (const panel of this.panels) panel.close();
  }
}
