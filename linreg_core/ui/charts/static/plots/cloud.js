// A chart's points. They go on a canvas, which stays quick with thousands.
import { numberText } from "../text/numbers.js";
import { valueText } from "./axes.js";
/** @import { Cloud } from "../bridge/payloads.js" */
/** @import { Chart, Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

// The values of a cloud's `parts`.
export const [TRAINING, HELD_OUT, SET_ASIDE] = [0, 1, 2];
const CAP_PIXELS = 4;

/**
 * The name of a point's colour.
 * @param {Cloud} cloud
 * @param {number} at
 */
function roleOf({ parts, groups }, at) {
  if (parts[at] === SET_ASIDE) return "aside";
  if (groups) return `group${groups[at]}`;
  return parts[at] === HELD_OUT ? "test" : "points";
}

/**
 * @param {Cloud} cloud
 * @returns {LegendEntry[]}
 */
export function cloudLegend({ parts, groups, groupNames = [] }) {
  /** @type {LegendEntry[]} */
  const entries = groupNames.map((name, group) => [name, `group${group}`, "points"]);
  const legend = entries.filter((_, group) => groups?.includes(group));
  if (!Array.from(parts).includes(HELD_OUT)) return legend;
  if (groups) return [...legend, ["held out", "ink", "square"]];
  return [
    ["training", "points", "points"],
    ["held out", "test", "square"],
  ];
}

/**
 * Held-out rows are squares and rows set aside are hollow, so that colour is not the only difference. In a crowd
 * all are squares, which are quicker to paint.
 * @param {CanvasRenderingContext2D} context
 * @param {Chart} chart
 * @param {Cloud} cloud
 * @param {ArrayLike<number>} x
 * @param {string} [runRole] Colours the rows in use as one run of a race.
 */
export function paintCloud(context, chart, cloud, x, runRole) {
  const { y, parts, errors, sizes } = cloud;
  const [isSparse, isCrowded] = [y.length < 60, y.length > 1200];
  const usualRadius = isSparse ? (errors ? 3.5 : 5) : isCrowded ? 1.5 : 2.8;
  context.lineWidth = isSparse ? 1.6 : 1;
  let role = "";
  for (let at = 0; at < y.length; at++) {
    const own = runRole && parts[at] !== SET_ASIDE ? runRole : roleOf(cloud, at);
    if (own !== role) {
      role = own;
      context.fillStyle = chart.color(role);
      context.strokeStyle = chart.color(role);
      context.globalAlpha = isSparse || role === "aside" ? 0.9 : 0.55;
    }
    const [left, top, radius] = [chart.toX(x[at]), chart.toY(y[at]), usualRadius * (sizes?.[at] ?? 1)];
    if (errors) paintBar(context, left, chart.toY(y[at] + errors[at]), chart.toY(y[at] - errors[at]), isSparse);
    if (parts[at] !== SET_ASIDE && (isCrowded || parts[at] === HELD_OUT)) {
      context.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
    } else {
      context.beginPath();
      context.arc(left, top, radius, 0, 2 * Math.PI);
      if (parts[at] === SET_ASIDE) context.stroke();
      else context.fill();
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} left
 * @param {number} top
 * @param {number} bottom
 * @param {boolean} hasCaps
 */
function paintBar(context, left, top, bottom, hasCaps) {
  const half = context.lineWidth / 2;
  context.fillRect(left - half, top, 2 * half, bottom - top);
  for (const end of hasCaps ? [top, bottom] : []) {
    context.fillRect(left - CAP_PIXELS - half, end - half, 2 * (CAP_PIXELS + half), 2 * half);
  }
}

/**
 * The position of the point nearest to the pointer, or -1 if none is within its reach.
 * @param {Chart} chart
 * @param {Pointer} pointer
 * @param {ArrayLike<number>} x
 * @param {ArrayLike<number>} y
 */
export function nearest(chart, { left, top, reach }, x, y) {
  let found = -1;
  let shortest = reach;
  for (let at = 0; at < y.length; at++) {
    const distance = Math.hypot(chart.toX(x[at]) - left, chart.toY(y[at]) - top);
    if (distance < shortest) {
      found = at;
      shortest = distance;
    }
  }
  return found;
}

/**
 * @param {Chart} chart
 * @param {Cloud} cloud
 * @param {number} at
 * @param {number} x
 */
export function describePoint({ axes: { xaxis, yaxis } }, { y, rowLabels, errors, groups, groupNames }, at, x) {
  const group = groups && groupNames?.[groups[at]];
  return [
    `Row ${rowLabels?.[at] ?? at + 1}${group ? `: ${group}` : ""}`,
    `${xaxis.title}: ${valueText(xaxis, x)}`,
    `${yaxis.title}: ${valueText(yaxis, y[at])}${errors ? ` ± ${numberText(errors[at], 2)}` : ""}`,
  ];
}
