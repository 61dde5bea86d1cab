// An axis of a payload, in the terms of Plotly, of a canvas and of a reader.
import { numberText } from "../text/numbers.js";
import { needsHours, timeText, timeTicks } from "../text/times.js";
/** @import { Axis } from "../bridge/payloads.js" */
/** @import { Ruler } from "../platform/internals.js" */
/** @import { LayoutAxis, Values } from "../platform/plotly.js" */

const DAY_MS = 86_400_000;
const [FIRST_DAY, LAST_DAY] = [-7e5, 2.9e6]; // Plotly reads only years from 0 to 9999
export const FAR_PIXELS = 1e5; // a canvas stalls on coordinates far beyond this

/** @param {number} days */
function isoDate(days) {
  return new Date(Math.max(FIRST_DAY, Math.min(LAST_DAY, days)) * DAY_MS).toISOString().slice(0, -1);
}

/**
 * Plotly reads HTML in its labels.
 * @param {string} text
 */
export function plotlyText(text) {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/**
 * @param {Axis} axis
 * @param {ArrayLike<number>} numbers
 * @returns {Values}
 */
export function plotlyValues(axis, numbers) {
  return axis.date ? Array.from(numbers, (days) => (Number.isNaN(days) ? "" : isoDate(days))) : numbers;
}

/**
 * @param {Axis} axis
 * @param {LayoutAxis["range"]} zoom The range that the visitor chose, if any.
 * @param {string} gridColor
 * @returns {LayoutAxis}
 */
export function plotlyAxis(axis, zoom, gridColor) {
  const range = zoom ?? (axis.date ? axis.range.map(isoDate) : axis.range);
  return {
    title: { text: plotlyText(axis.title), standoff: 6, font: { size: 15 } },
    type: axis.date ? "date" : axis.log ? "log" : "linear",
    range: [...range], // Plotly writes a zoom into the list that it is given
    gridcolor: gridColor,
    zerolinecolor: gridColor,
    exponentformat: "e",
    minexponent: 7,
    ...(axis.log && logTicks(Number(range[1]) - Number(range[0]))),
    ...(axis.time && clockTicks(range.map(Number), needsHours(axis.range))),
    ...(axis.whole && axis.range[1] < 6 && { dtick: 1 }),
    automargin: true,
    ...(axis.ticks && { tickvals: [...axis.ticks.keys()], ticktext: axis.ticks.map(plotlyText) }),
  };
}

/**
 * Over a few decades Plotly labels every digit, and 7, 8 and 9 overlap. "D2" labels only 1, 2 and 5.
 * @param {number} decades
 * @returns {LayoutAxis}
 */
function logTicks(decades) {
  return {
    tickformat: ",.7~g",
    minorloglabels: "complete",
    ...(decades > 0.6 && decades < 3.5 ? { dtick: "D2" } : { nticks: 8 }),
  };
}

/**
 * Plotly has no axis for durations, and its dates start again after 24 hours.
 * @param {number[]} range
 * @param {boolean} withHours
 * @returns {LayoutAxis}
 */
function clockTicks([low, high], withHours) {
  const tickvals = timeTicks(low, high);
  return { tickvals, ticktext: tickvals.map((seconds) => timeText(seconds, 6, withHours)) };
}

/**
 * From a value to its pixel on a canvas.
 * @param {Axis} axis
 * @param {Ruler} ruler
 * @returns {(value: number) => number}
 */
export function toCanvas({ date, log }, { toPixels }) {
  const unit = date ? DAY_MS : 1;
  return (value) => Math.max(-FAR_PIXELS, Math.min(FAR_PIXELS, toPixels(log ? Math.log10(value) : value * unit)));
}

/**
 * From a pixel to a value in the units of `axis.range`.
 * @param {Axis} axis
 * @param {Ruler} ruler
 * @returns {(pixels: number) => number}
 */
export function fromCanvas({ date }, { fromPixels }) {
  return (pixels) => fromPixels(pixels) / (date ? DAY_MS : 1);
}

/**
 * @param {Axis} axis
 * @param {number} value
 */
export function valueText({ date, time, range, ticks }, value) {
  if (time) return timeText(value, 3, needsHours(range));
  if (date) return isoDate(value).slice(0, 10);
  return ticks?.[Math.round(value)] ?? numberText(value, 6);
}
