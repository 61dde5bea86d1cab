// Numbers as a person reads them.

const RELIABLE_DIGITS = 12; // digits after these may be rounding error

/**
 * Writes a finite number as `number_text` in words.py does, and any other as ∞.
 * @param {number} value
 */
export function numberText(value, digits = 4) {
  if (!Number.isFinite(value)) return "∞";
  const [mantissa, exponent] = Math.abs(value).toExponential(Math.max(digits, RELIABLE_DIGITS) - 1).split("e");
  const size = Number(`${Math.round(Number(`${mantissa}e${digits - 1}`))}e${Number(exponent) - digits + 1}`);
  let text = String(size);
  if (size >= 1e4 && size < Math.min(1e15, 10 ** (digits + 4)))
    text = text.replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",");
  else if (size >= 1e4 || (size && size < 1e-4)) text = size.toExponential().replace("+", "");
  return value < 0 && size ? `−${text}` : text;
}

/**
 * Three decimals, except for the huge negative R² of a diverging run.
 * @param {number} value
 */
export function rSquaredText(value) {
  return value > -100 ? value.toFixed(3).replace("-", "−") : numberText(value, 2);
}
