// Arithmetic on lists of numbers.
/** @import { Vector } from "../bridge/payloads.js" */

/**
 * @param {ArrayLike<number>} terms
 * @param {ArrayLike<number>} parameters
 */
export function dot(terms, parameters) {
  let sum = 0;
  for (let at = 0; at < terms.length; at++) sum += terms[at] * parameters[at];
  return sum;
}

/**
 * Reads a table by straight lines between its entries. Beyond either end it gives the value at that end.
 * @param {Vector} keys In rising order.
 * @param {Vector} values
 * @param {number} key
 */
export function interpolate(keys, values, key) {
  let [low, high] = [0, keys.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (keys[middle] <= key) low = middle;
    else high = middle;
  }
  const share = Math.max(0, Math.min(1, (key - keys[low]) / (keys[high] - keys[low])));
  return values[low] + share * (values[high] - values[low]);
}

/**
 * The last frame that is no later than `epoch`.
 * @param {Vector} epochs
 * @param {number} epoch
 */
export function frameAt(epochs, epoch) {
  const later = epochs.findIndex((each) => each > epoch);
  return later < 0 ? epochs.length - 1 : Math.max(0, later - 1);
}

/**
 * A history's vector at a position that may lie between two frames. Past the end, it is the last frame's.
 * @param {Vector[]} frames
 * @param {number} position
 */
export function between(frames, position) {
  const before = Math.min(Math.floor(position), frames.length - 1);
  const share = position - before;
  const next = frames[before + 1];
  return next && share ? frames[before].map((value, at) => value + share * (next[at] - value)) : frames[before];
}

/**
 * The point at `position` on the straight pieces that a chart draws between frames.
 * @param {Vector} epochs
 * @param {Vector} values One for each frame. They may end before `epochs` does.
 * @param {number} position
 * @param {boolean} isLog Whether the values are drawn on a logarithmic axis.
 * @returns {[epoch: number, value: number]}
 */
export function pointOnCurve(epochs, values, position, isLog) {
  const frame = Math.min(Math.floor(position), values.length - 1);
  const ends = [frame, frame + 1]
    .filter((at) => at < values.length)
    .map((at) => Float64Array.of(epochs[at], isLog ? Math.log(values[at] || 1e-300) : values[at]));
  const [epoch, value] = between(ends, Math.min(position - frame, 1));
  return [epoch, isLog ? Math.exp(value) : value];
}
