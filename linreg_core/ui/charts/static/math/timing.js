// The clock of a replay. `times` says when each frame is due, in seconds at normal speed.
// A position counts frames, and lies between two while playing.

const LONGEST_TICK_MS = 100;
const CATCH_UP_SECONDS = 0.45; // a little longer than the wait for a long run's next epochs

/**
 * @param {ArrayLike<number>} times
 * @param {number} position
 */
export function timeAt(times, position) {
  const frame = Math.floor(position);
  return times[frame] + (position - frame) * ((times[frame + 1] ?? 0) - times[frame]);
}

/**
 * The inverse of `timeAt`, for a time before the last frame's.
 * @param {ArrayLike<number>} times
 * @param {number} time
 * @param {number} earlier A position that is not past the answer, where the search starts.
 */
export function positionAt(times, time, earlier) {
  let frame = Math.floor(earlier);
  while (times[frame + 1] <= time) frame++;
  return frame + (time - times[frame]) / (times[frame + 1] - times[frame]);
}

/**
 * How far the replay moves in one tick. A long tick counts as a short one, so a busy browser skips nothing.
 * @param {number} milliseconds Since the last tick.
 * @param {number} speed
 */
export function secondsPlayed(milliseconds, speed) {
  return (Math.min(milliseconds, LONGEST_TICK_MS) / 1000) * speed;
}

/**
 * While a run is being trained, the speed that makes the frames in hand last until the next ones arrive.
 * It is undefined if they last that long anyway.
 * @param {ArrayLike<number>} times
 * @param {number} position
 */
export function catchUpSpeed(times, position) {
  const secondsLeft = times[times.length - 1] - timeAt(times, position);
  return secondsLeft < CATCH_UP_SECONDS ? secondsLeft / CATCH_UP_SECONDS : undefined;
}
