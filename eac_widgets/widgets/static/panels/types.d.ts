// What `widgets/base/packing.py` sends. The fields are those of `plots/base/chart.py` and `marks.py`.

/** A NumPy array, flattened. */
type Numbers = (Uint8Array | Int16Array | Int32Array | Float32Array | Float64Array) & { shape: number[] };
type Pair = [number, number];
type Words = string | { texts: Record<number, string>; otherwise: string };
type Tick = [number, string];

interface Paint {
  colour: string;
  styles: Numbers | null;
  palette: string[];
  alpha: number;
  leaves: Numbers | null;
  by_cluster: boolean;
  only_at: Numbers | null;
}
interface Points extends Paint { kind: "Points"; xy: Numbers; size: number; marker: string; rows: Numbers | null; names: string[] | null }
interface Strokes extends Paint { kind: "Strokes"; paths: Numbers; width: number; dashed: boolean; upright: boolean }
interface Boxes extends Paint { kind: "Boxes"; corners: Numbers; outline: number }
interface Texts extends Paint { kind: "Texts"; xy: Numbers; texts: string[]; fit: Pair | null; offsets: Numbers | null }
interface Matrix extends Paint { kind: "Matrix"; codes: Numbers; rows: Numbers; columns: Numbers; window: number[]; readings: string[] }
interface Bands extends Paint { kind: "Bands"; side: string; of: string; spans: Numbers | null; tint: number; offset: number; width: number; label: string }
interface Tiles extends Paint { kind: "Tiles"; xy: Numbers; labels: Numbers; columns: number; aspect: number; captions: string[] }
type Mark = Points | Strokes | Boxes | Texts | Matrix | Bands | Tiles;

interface Axis { limits: Pair; label: string; ticks: Tick[] | null; whole: boolean; tree_order: boolean; ends: Numbers | null }
interface Chart {
  title: Words;
  description: Words;
  note: Words;
  x: Axis;
  y: Axis;
  marks: Mark[];
  overlay: Mark[];
  legend: [label: string, colour: string, marker: string][];
  colour_bar: { label: string; colours: string[]; ticks: Tick[] } | null;
  aspect: string;
  frame: string;
  levels: Numbers | null;
  detail: boolean;
  /** In place of all but the description, where matplotlib drew the panel. */
  picture?: ImageBitmap;
}

interface Cuts { spans: Numbers; styles: Numbers; rows: Numbers; names: string[] }
interface Cursor { k: number; rows: Numbers; leaves: Numbers; gesture: number }
interface Theme { palette: string[]; markers: string; ink: string; muted: string; faint: string; alert: string; chosen_size: number }
/** A panel's name and what can be done on it. */
interface Use { name: string; hint: string; drag: string; click: string; zoom: boolean; buttons: [label: string, tooltip: string, key: string][] }

interface Scale { at(value: number): number; value(pixel: number): number; limits: Pair; unit: number }
/** Where a chart's plot lies in its canvas, in CSS pixels before any magnification. */
interface Plot { left: number; top: number; width: number; height: number; x: Scale; y: Scale }
