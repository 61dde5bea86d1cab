// The geometry of fitting by hand: from a straight model to two points on it, and back.
import { dot } from "./vectors.js";
/** @import { Point, Scene, Vector } from "../bridge/payloads.js" */

const HANDLE_PLACES = [0.2, 0.8]; // of the way across the chart

/**
 * @param {Scene | undefined} scene
 * @returns {scene is Scene}
 */
export function isLineScene(scene) {
  return Boolean(scene?.isLine);
}

/**
 * Two points on a model's line. Without an intercept the first is the origin, which cannot be moved.
 * @param {Scene} scene
 * @param {Vector} parameters
 * @param {boolean} hasIntercept
 * @returns {Point[]}
 */
export function pointsOnLine({ curves: [{ grid, terms }] }, parameters, hasIntercept) {
  const last = grid.length - 1;
  const [firstY, lastY] = [dot(terms[0], parameters), dot(terms[last], parameters)];
  /** @type {Point[]} */
  const [left, right] = HANDLE_PLACES.map((share) => [
    grid[0] + share * (grid[last] - grid[0]),
    firstY + share * (lastY - firstY),
  ]);
  if (hasIntercept) return [left, right];
  const fartherFromOrigin = Math.abs(left[0]) > Math.abs(right[0]) ? left : right;
  return [[0, 0], fartherFromOrigin];
}

/**
 * The line with which fitting by hand begins: the model's, with its handles pulled into view.
 * @param {Scene} scene
 * @param {Vector} parameters
 * @param {boolean} hasIntercept
 * @returns {Point[]}
 */
export function openingLine(scene, parameters, hasIntercept) {
  const [low, high] = scene.yAxis.range;
  const margin = 0.05 * (high - low);
  /** @type {(point: Point) => Point} */
  const inView = ([x, y]) => [x, Math.max(low + margin, Math.min(high - margin, y))];
  const [first, second] = pointsOnLine(scene, parameters, hasIntercept);
  return [hasIntercept ? inView(first) : first, inView(second)];
}

/**
 * The parameters of the line through two points. They multiply the terms: 1, and x centred and scaled.
 * @param {Scene} scene
 * @param {Point[]} points
 */
export function parametersThrough({ curves: [{ grid, terms }] }, [[x0, y0], [x1, y1]]) {
  const last = grid.length - 1;
  const [firstTerm, lastTerm] = [terms[0][1], terms[last][1]];
  /** @param {number} x */
  const termAt = (x) => firstTerm + ((x - grid[0]) / (grid[last] - grid[0])) * (lastTerm - firstTerm);
  const weight = (y1 - y0) / (termAt(x1) - termAt(x0));
  return Float64Array.of(y0 - weight * termAt(x0), weight);
}
