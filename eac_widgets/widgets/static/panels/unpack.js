// Reads what `widgets/base/packing.py` writes.

const ARRAYS = { uint8: Uint8Array, int16: Int16Array, int32: Int32Array, float32: Float32Array, float64: Float64Array };

/** @param {ArrayBufferView<ArrayBuffer>} packed */
async function inflate(packed) {
  const { readable, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  writer.write(new Uint8Array(packed.buffer, packed.byteOffset, packed.byteLength));
  writer.close();
  return new Response(readable).arrayBuffer();
}

/** @param {ArrayBufferView<ArrayBuffer>} packed @returns {Promise<any>} */
export async function unpack(packed) {
  if (!packed?.byteLength) return null;
  const buffer = await inflate(packed);
  const length = new DataView(buffer).getBigUint64(0, true);
  const start = 8 + Number(length);
  /** @param {any} value @returns {any} */
  function revive(value) {
    if (Array.isArray(value)) return typeof value[0] === "string" ? value : value.map(revive);
    if (value === null || typeof value !== "object") return value;
    if (!value.dtype) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, revive(part)]));
    const kind = ARRAYS[/** @type {keyof ARRAYS} */ (value.dtype)];
    return Object.assign(new kind(buffer, start + value.offset, value.size), { shape: value.shape });
  }
  return revive(JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 8, start - 8))));
}
