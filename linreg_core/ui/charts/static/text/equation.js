// A model's equation.
import { numberText } from "./numbers.js";
/** @import { Vector, Writing } from "../bridge/payloads.js" */

/**
 * The target and then each term with its sign, as Python's `Equation.pieces` writes them.
 * @param {Writing} writing
 * @param {Vector} numbers The intercept, then the coefficients.
 * @param {number} limit The most terms to write, besides the intercept.
 */
export function equationPieces({ target, labels, reach, hasIntercept }, numbers, limit = Infinity) {
  const pieces = [`${target} =`];
  /** @param {number} at */
  const append = (at) => {
    const signs = pieces.length > 1 ? ["+ ", "− "] : ["", "−"];
    // A term that moves the prediction by many times the target's range is cancelled by others, and needs more digits.
    const size = Math.abs(numbers[at]);
    const digits = Math.min(15, 4 + Math.ceil(Math.log10(Math.max((size * reach[at]) / 2, 1))));
    pieces.push(`${signs[Number(numbers[at] < 0)]}${numberText(size, digits)}${at ? `·${labels[at]}` : ""}`);
  };
  const termCount = labels.length - 1;
  for (let at = 1; at <= Math.min(termCount, limit); at++) append(at);
  if (termCount > limit) pieces.push("+ …");
  if (hasIntercept) append(0);
  return pieces;
}

/** @param {Parameters<typeof equationPieces>} parts */
export function equationText(...parts) {
  return equationPieces(...parts).join(" ");
}
