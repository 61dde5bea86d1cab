// A model's equation.
import { numberText } from "./numbers.js";
/** @import { Vector, Writing } from "../bridge/payloads.js" */

/**
 * Writes an equation as Python's `Equation.write` does.
 * @param {Writing} writing
 * @param {Vector} numbers The intercept, then the coefficients.
 * @param {number} limit The most terms to write, besides the intercept.
 */
export function equationText({ target, labels, reach, hasIntercept }, numbers, limit = Infinity) {
  let text = "";
  /** @param {number} at */
  const append = (at) => {
    const isNegative = numbers[at] < 0;
    if (text) text += isNegative ? " − " : " + ";
    else if (isNegative) text += "−";
    // A term that moves the prediction by many times the target's range is cancelled by others, and needs more digits.
    const size = Math.abs(numbers[at]);
    const digits = Math.min(15, 4 + Math.ceil(Math.log10(Math.max((size * reach[at]) / 2, 1))));
    text += numberText(size, digits);
  };
  const termCount = labels.length - 1;
  for (let at = 1; at <= Math.min(termCount, limit); at++) {
    append(at);
    text += `·${labels[at]}`;
  }
  if (termCount > limit) text += " + …";
  if (hasIntercept) append(0);
  return `${target} = ${text}`;
}
