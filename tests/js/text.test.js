import assert from "node:assert/strict";
import { test } from "node:test";

import { equationText } from "../../linreg_core/ui/charts/static/text/equation.js";
import { numberText, rSquaredText } from "../../linreg_core/ui/charts/static/text/numbers.js";

const writing = (labels, more) => ({
  target: "y",
  hasIntercept: true,
  labels: ["", ...labels],
  reach: Array(labels.length + 1).fill(1e-9),
  ...more,
});

test("a number has an exponent only where plain digits would be hard to read", () => {
  const values = [0.00001234, 0.0001234, 1234.4, 12345, 99_990_000, 1e8];
  assert.deepEqual(
    values.map((value) => numberText(value)),
    ["1.234e-5", "0.0001234", "1234", "12,350", "99,990,000", "1e8"],
  );
  assert.equal(numberText(12345.678901, 10), "12,345.6789");
});

test("rounding error does not decide a tie", () => {
  assert.equal(numberText(1.0625), "1.063");
  assert.equal(numberText(1.06249999999999), "1.063");
  assert.equal(numberText(1.0624999), "1.062");
});

test("a negative number has a real minus sign, and zero has none", () => {
  assert.equal(numberText(-2.5), "−2.5");
  assert.equal(numberText(-0), "0");
});

test("a diverged number is written as infinite", () => {
  for (const value of [Infinity, -Infinity, NaN, Number.MAX_VALUE]) assert.equal(numberText(value), "∞");
});

test("R² has three decimals until it is huge", () => {
  assert.deepEqual([0.5, -99.5, -123456].map(rSquaredText), ["0.500", "−99.500", "−120,000"]);
});

test("an equation ends with its intercept, if it has one", () => {
  assert.equal(equationText(writing(["a", "b"]), [-3, -1, 2]), "y = −1·a + 2·b − 3");
  assert.equal(equationText(writing(["a", "b"], { hasIntercept: false }), [0, 1, -2]), "y = 1·a − 2·b");
});

test("a term that reaches far gets more digits", () => {
  assert.equal(equationText(writing(["x"], { reach: [1, 1000] }), [1.23456789, 1.23456789]), "y = 1.234568·x + 1.235");
});

test("terms beyond the limit give way to an ellipsis", () => {
  assert.equal(equationText(writing(["a", "b", "c"]), [9, 1, 2, 3], 2), "y = 1·a + 2·b + … + 9");
  assert.equal(equationText(writing(["a", "b", "c"]), [9, 1, 2, 3], 3), "y = 1·a + 2·b + 3·c + 9");
});
