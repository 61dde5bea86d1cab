import assert from "node:assert/strict";
import { test } from "node:test";

import { between, dot, pointOnCurve } from "../../linreg_core/ui/charts/static/math/vectors.js";

const FRAMES = [Float64Array.of(0, 10), Float64Array.of(4, 2), Float64Array.of(Infinity, 0)];

test("dot sums the products", () => {
  assert.equal(dot([1, 2, 3], [4, -5, 6]), 12);
});

test("between two frames the values move in a straight line", () => {
  assert.deepEqual([...between(FRAMES, 0.25)], [1, 8]);
});

test("a whole position gives its frame, even if the next has diverged", () => {
  assert.deepEqual([...between(FRAMES, 1)], [4, 2]);
});

test("a run that ended early stays at its last frame", () => {
  assert.deepEqual([...between(FRAMES.slice(0, 2), 7.5)], [4, 2]);
  assert.deepEqual(pointOnCurve([0, 10, 20, 30], [8, 6], 2.5, false), [10, 6]);
});

test("a marker follows the drawn curve on either kind of axis", () => {
  assert.deepEqual(pointOnCurve([0, 1, 11], [500, 100, 1], 1.5, false), [6, 50.5]);
  const [epoch, value] = pointOnCurve([0, 1, 11], [500, 100, 1], 1.5, true);
  assert.equal(epoch, 6);
  assert.ok(Math.abs(value - 10) < 1e-12);
});

test("a loss of 0 has a place on a logarithmic axis", () => {
  assert.ok(pointOnCurve([0, 1], [1, 0], 0.5, true)[1] > 0);
});
