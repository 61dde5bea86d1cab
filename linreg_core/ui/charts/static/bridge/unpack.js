// Reads the bytes that `pack` in components.py writes.
/** @import { Kind, Payloads } from "./payloads.js" */

const LENGTH_BYTES = 4;

/**
 * The bytes hold the length of a JSON header, the header, and then the numbers of all arrays as float64.
 * In the header, `{"$array": [start, ...shape]}` stands for an array. A matrix becomes a list of vectors.
 * @param {Uint8Array} bytes
 * @returns {Payloads[Kind]}
 */
export function unpack(bytes) {
  const headerEnd = LENGTH_BYTES + new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const header = new TextDecoder().decode(bytes.subarray(LENGTH_BYTES, headerEnd));
  // A Float64Array must start at a multiple of 8 bytes, so the numbers are copied to a buffer of their own.
  const numbers = new Float64Array(new Uint8Array(bytes.subarray(headerEnd)).buffer);
  return JSON.parse(header, (_, /** @type {{ $array?: number[] } | null} */ value) => {
    if (!value?.$array) return value;
    const [start, length, width] = value.$array;
    if (width === undefined) return numbers.subarray(start, start + length);
    return Array.from({ length }, (_, at) => numbers.subarray(start + at * width, start + (at + 1) * width));
  });
}
