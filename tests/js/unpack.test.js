import assert from "node:assert/strict";
import { test } from "node:test";

import { unpack } from "../../linreg_core/ui/charts/static/bridge/unpack.js";

/** The packed bytes, as a view that starts `offset` bytes into a larger buffer, as Streamlit's may. */
function packed(header, numbers, offset = 0) {
  const text = new TextEncoder().encode(JSON.stringify(header));
  const [length, arrays] = [Uint32Array.of(text.length), Float64Array.from(numbers)];
  const bytes = [...new Uint8Array(length.buffer), ...text, ...new Uint8Array(arrays.buffer)];
  return Uint8Array.from([...Array(offset).fill(255), ...bytes, 255]).subarray(offset, -1);
}

test("vectors and matrices come back, wherever the bytes start", () => {
  const header = { vector: { $array: [0, 2] }, deep: [{ matrix: { $array: [2, 2, 3] } }] };
  for (let offset = 0; offset < 8; offset++) {
    assert.deepEqual(unpack(packed(header, [NaN, -Infinity, 1, 2, 3, 4, 5, 6], offset)), {
      vector: Float64Array.of(NaN, -Infinity),
      deep: [{ matrix: [Float64Array.of(1, 2, 3), Float64Array.of(4, 5, 6)] }],
    });
  }
});

test("plain values and empty arrays come back", () => {
  const plain = { name: "CO₂", none: null, list: [0, false] };
  assert.deepEqual(unpack(packed({ ...plain, empty: { $array: [0, 0] } }, [])), {
    ...plain,
    empty: new Float64Array(),
  });
});
