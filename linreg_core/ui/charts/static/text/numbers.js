// Numbers as a person reads them.

const RELIABLE_DIGITS = 12; // digits after these may be rounding error

/**
 * Writes a finite number as `number_text` in words.py does, and any other as ∞.
 * @param {number} value
 */
export function numberText(value, digits = 4) {
  if (!Number.isFinite(value)) return "∞";
  // Rounding twice keeps 1.0625 and 1.06249999999999 from being written differently.
  const [mantissa, exponent] = exponential(Math.abs(value), Math.max(digits, RELIABLE_DIGITS));
  const kept = Math.round(Number(`${mantissa}e${digits - 1}`));
  const size = Number(`${kept}e${exponent - digits + 1}`);
  return (value < 0 && size ? "−" : "") + sizeText(size, digits);
}

/**
 * Rounds to `digits` significant digits as Python's `format` does: an exact tie goes to the even digit, where
 * `toExponential` would always go up.
 * @param {number} size Not negative.
 * @param {number} digits
 * @returns {[mantissa: string, exponent: number]}
 */
function exponential(size, digits) {
  const [longer, longerExponent] = size.toExponential(digits).split("e");
  const tiesDown = /[02468]5$/.test(longer) && size.toExponential(100).startsWith(longer.padEnd(102, "0"));
  if (tiesDown) return [longer.slice(0, -1), Number(longerExponent)];
  const [mantissa, exponent] = size.toExponential(digits - 1).split("e");
  return [mantissa, Number(exponent)];
}

/**
 * Chooses the notation: plain, with commas between thousands, or with an exponent.
 * @param {number} size Not negative, and already rounded to `digits`.
 * @param {number} digits
 */
function sizeText(size, digits) {
  if (size === Infinity) return "∞"; // the largest floats round up to this
  if (size === 0 || (size >= 1e-4 && size < 1e4)) return String(size);
  if (size >= 1e4 && size < Math.min(1e15, 10 ** (digits + 4))) {
    return String(size).replace(/^\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
  }
  const [mantissa, exponent] = size.toExponential(Math.max(digits, 5) - 1).split("e");
  return `${mantissa.replace(/\.?0+$/, "")}e${Number(exponent)}`;
}

/**
 * Three decimals, except for the huge negative R² of a diverging run.
 * @param {number} value
 */
export function rSquaredText(value) {
  return value > -100 ? value.toFixed(3).replace("-", "−") : numberText(value, 2);
}
