import assert from "node:assert/strict";
import { test } from "node:test";

import * as axes from "../../linreg_core/ui/charts/static/plots/axes.js";

const RULER = { toPixels: (value) => 50 + 2 * value, fromPixels: (pixels) => (pixels - 50) / 2 };

test("a column's name reaches Plotly as text, not as HTML", () => {
  const { title, ticktext } = axes.plotlyAxis({ title: "<b>&", range: [0, 1], ticks: ["<i>"] }, undefined, "grey");
  assert.deepEqual([title.text, ticktext], ["&lt;b&gt;&amp;", ["&lt;i&gt;"]]);
});

test("days become dates, and those of a diverging curve stay within four-digit years", () => {
  const [day, ...extremes] = axes.plotlyValues({ date: true }, [365.5, -1e300, 1e300]);
  assert.equal(day, "1971-01-01T12:00:00.000");
  for (const date of extremes) assert.match(date, /^\d{4}-/);
});

test("values map to pixels on each kind of axis, and never far off the canvas", () => {
  assert.equal(axes.toCanvas({}, RULER)(10), 70);
  assert.equal(axes.toCanvas({ log: true }, RULER)(1000), 56);
  assert.equal(axes.toCanvas({}, RULER)(-1e300), -axes.FAR_PIXELS);
  assert.equal(axes.fromCanvas({ date: true }, RULER)(50 + 2 * 86_400_000), 1);
});

test("a value is read as a date, a category or a number", () => {
  assert.equal(axes.valueText({ date: true }, 365.5), "1971-01-01");
  assert.equal(axes.valueText({ ticks: ["a", "b"] }, 0.8), "b");
  assert.equal(axes.valueText({}, 1.23456789), "1.23457");
});

test("a time axis is labelled at round times, at any zoom", () => {
  const labels = (range, zoom) => axes.plotlyAxis({ title: "", time: true, range }, zoom, "grey").ticktext;
  assert.deepEqual(labels([32_000, 36_100]), ["9:00:00", "9:15:00", "9:30:00", "9:45:00", "10:00:00"]);
  assert.deepEqual(labels([0, 200], [80.05, 81]), ["1:20.2", "1:20.4", "1:20.6", "1:20.8", "1:21"]);
  assert.deepEqual(labels([-1, 700_000]), ["0:00:00", "48:00:00", "96:00:00", "144:00:00", "192:00:00"]);
});
