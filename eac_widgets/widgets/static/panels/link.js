// What the panels of a board share: the cut, the selection, the pointer and the zoom.

const FEWEST_LEAVES = 4;

/** @param {Words} words @param {number} k */
export function wordsAt(words, k) {
  return typeof words === "string" ? words : (words.texts[k] ?? words.otherwise.replace("{k}", String(k)));
}

/** The start and stop of each stretch of equal values. @param {ArrayLike<number>} values */
export function runsOf(values) {
  /** @type {Pair[]} */
  const runs = [];
  for (let start = 0, i = 1; i <= values.length; i++) {
    if (values[i] !== values[start]) runs.push([start, (start = i)]);
  }
  return runs;
}

export class Link {
  /** @type {Cuts | null} */
  cuts = null;
  k = 1;
  /** The branch at each position of the tree's order. */
  branches = new Int32Array();
  /** The selection, as a flag for each position, and as rows. */
  chosen = new Uint8Array();
  /** @type {Set<number>} */
  rows = new Set();
  /** @type {number[]} The rows under the pointer. */
  hovered = [];
  /** The stretch of the tree's order that is in view. `top` is where the heatmap's rows start. */
  window = { left: 0, top: 0, span: 0 };

  get n() {
    return this.branches.length;
  }

  /** @param {Cuts | null} cuts */
  setCuts(cuts) {
    const n = cuts?.styles.length ?? 0;
    if (n !== this.n) this.window = { left: 0, top: 0, span: n };
    Object.assign(this, { cuts, branches: new Int32Array(n), chosen: new Uint8Array(n), hovered: [] });
  }

  /** @param {number} k */
  cut(k) {
    this.k = this.cuts ? Math.max(1, Math.min(this.n, k)) : k;
    const spans = this.cuts?.spans ?? [];
    this.branches.fill(0);
    for (let j = 1; j < this.k; j++) this.branches.fill(j, spans[2 * j - 2], spans[2 * j - 1]);
  }

  /** @param {Iterable<number>} leaves @param {Iterable<number>} rows */
  select(leaves, rows) {
    this.chosen.fill(0);
    for (const leaf of leaves) this.chosen[leaf] = 1;
    this.rows = new Set(rows);
  }

  /** The style of the cluster that holds both positions, or -1. @param {number} first @param {number} last */
  styleOf(first, last) {
    const branch = this.branches[first];
    return this.cuts && branch === this.branches[last] ? this.cuts.styles[branch] : -1;
  }

  /** @param {number} left @param {number} top @param {number} span */
  view(left, top, span) {
    const within = (/** @type {number} */ start) => Math.max(0, Math.min(this.n - span, start));
    this.window = { left: within(left), top: within(top), span };
  }

  /** The span after zooming in by `factor`, as far as is allowed. @param {number} factor */
  spanAfter(factor) {
    return Math.min(this.n, Math.max(FEWEST_LEAVES, this.window.span / factor));
  }
}
