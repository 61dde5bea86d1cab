// Times of day and durations as a person reads them.

const [MINUTE, HOUR, DAY] = [60, 3600, 86_400];
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30]
  .flatMap((step) => [step, step * MINUTE])
  .concat([1, 2, 3, 6, 12].map((hours) => hours * HOUR))
  .sort((a, b) => a - b);
const MAX_STEPS = 6; // more labels than this overlap on a phone

/**
 * Writes seconds as `time_text` in times.py does: 9:05:00 or, under an hour and without hours, 1:23.5.
 * @param {number} seconds
 */
export function timeText(seconds, decimals = 6, withHours = true) {
  const ticks = Math.round(Math.abs(seconds) * 10 ** decimals);
  const [whole, fraction] = [Math.floor(ticks / 10 ** decimals), ticks % 10 ** decimals];
  const [hours, minutes] = [Math.floor(whole / HOUR), Math.floor(whole / MINUTE) % 60];
  /** @type {(part: number, length?: number) => string} */
  const padded = (part, length = 2) => String(part).padStart(length, "0");
  const start = hours || withHours ? `${hours}:${padded(minutes)}` : String(minutes);
  const end = fraction ? `.${padded(fraction, decimals).replace(/0+$/, "")}` : "";
  return `${seconds < 0 && ticks ? "-" : ""}${start}:${padded(whole % MINUTE)}${end}`;
}

/**
 * Whether times in this range are written with their hours.
 * @param {number[]} range
 */
export function needsHours(range) {
  return range.some((seconds) => Math.abs(seconds) >= HOUR);
}

/**
 * Round times between `low` and `high`, such as every 15 minutes.
 * @param {number} low
 * @param {number} high
 */
export function timeTicks(low, high) {
  const least = (high - low) / MAX_STEPS;
  if (!(least > 0 && Number.isFinite(least))) return [];
  /** @param {number} unit Below a second and above a day, steps are 1, 2 or 5 times a power of ten. */
  const decimalSteps = (unit) => [1, 2, 5, 10].map((step) => step * unit * 10 ** Math.floor(Math.log10(least / unit)));
  const steps = least < 1 ? decimalSteps(1) : least > DAY ? decimalSteps(DAY) : CLOCK_STEPS;
  const step = steps.find((each) => each >= least) ?? DAY;
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, at) => (first + at) * step);
}
