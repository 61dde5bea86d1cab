import assert from "node:assert/strict";
import { test } from "node:test";

import { openingLine, parametersThrough, pointsOnLine } from "../../linreg_core/ui/charts/static/math/line.js";

/** x runs from `low` to `high`, and its term is (x − 4) / 2. */
const scene = (low, high) => ({
  curves: [{ grid: [low, high], terms: [low, high].map((x) => [1, (x - 4) / 2]) }],
  yAxis: { range: [10, 30] },
});
const THREE_X = [12, 6];
const THREE_X_PLUS_ONE = [13, 6];

test("the handles lie on the line, a fifth of the way in from each side", () => {
  assert.deepEqual(pointsOnLine(scene(0, 10), THREE_X_PLUS_ONE, true).flat(), [2, 7, 8, 25]);
});

test("without an intercept the line turns about the origin, by the handle farther from it", () => {
  assert.deepEqual(pointsOnLine(scene(0, 10), THREE_X, false).flat(), [0, 0, 8, 24]);
  assert.deepEqual(pointsOnLine(scene(-10, 0), THREE_X, false).flat(), [0, 0, -8, -24]);
});

test("the handles give back the parameters that placed them", () => {
  const wide = scene(-20, 60);
  assert.deepEqual([...parametersThrough(wide, pointsOnLine(wide, THREE_X_PLUS_ONE, true))], THREE_X_PLUS_ONE);
  assert.deepEqual([...parametersThrough(wide, pointsOnLine(wide, THREE_X, false))], THREE_X);
});

test("the opening line pulls its handles into view, but never the origin", () => {
  assert.deepEqual(openingLine(scene(0, 10), THREE_X_PLUS_ONE, true).flat(), [2, 11, 8, 25]);
  assert.deepEqual(openingLine(scene(0, 100), THREE_X, false).flat(), [0, 0, 80, 29]);
});
