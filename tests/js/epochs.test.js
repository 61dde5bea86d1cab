import assert from "node:assert/strict";
import { test } from "node:test";

import { steadyEnd } from "../../linreg_core/ui/charts/static/math/epochs.js";

test("the axis holds still while a dragged curve fills at least a third of it", () => {
  const ends = [200];
  for (const lastEpoch of [300, 400, 600, 800, 600, 400]) ends.push(steadyEnd(ends[ends.length - 1], lastEpoch));
  assert.deepEqual(ends, [200, 750, 750, 750, 2000, 600, 600]);
});
