// The axis of epochs. It can give the first ones more room, since that is where the loss falls.

const LEAST_GAP = 0.11; // between two ticks, as a share of the axis

/**
 * @param {number} squeeze The k of log(1 + epoch/k), or 0 for an even axis.
 * @param {number} last
 */
export function epochAxis(squeeze, last) {
  const place = (/** @type {number} */ epoch) => (squeeze ? Math.log1p(epoch / squeeze) : epoch);
  const ticks = [0];
  for (let power = squeeze < 1 ? -3 : 0; squeeze && power < 6; power++) {
    for (const epoch of [1, 2, 5].map((digit) => Number(`${digit}e${power}`))) {
      if (epoch <= last && place(epoch) - place(ticks[ticks.length - 1]) > LEAST_GAP * place(last)) ticks.push(epoch);
    }
  }
  return { place, ticks: squeeze ? ticks : undefined };
}

/**
 * Where the axis should end while Epochs is dragged. It holds still for some notches, so the curve is seen to grow.
 * @param {number} end Where it ends now.
 * @param {number} lastEpoch Where the curve ends.
 */
export function steadyEnd(end, lastEpoch) {
  return lastEpoch > end ? 2.5 * lastEpoch : 3 * lastEpoch < end ? lastEpoch : end;
}
