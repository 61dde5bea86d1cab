// A scene's points travel in a message of their own. That rarely changes, and Streamlit does not send it twice.
/** @import { PlayerPayload, PointsPayload } from "./payloads.js" */

/** @type {PointsPayload | undefined} */
let latest;
/** @type {(() => void) | undefined} Only the newest payload waits. One that it replaces is never shown. */
let onArrival;

/**
 * Puts the points into the payload's scene, once they are here.
 * @param {PlayerPayload} payload
 */
export async function addPoints({ scene }) {
  onArrival = undefined;
  while (scene && latest?.id !== scene.pointsId) await nextArrival();
  if (scene && latest) Object.assign(scene, { cloud: latest.cloud, terms: latest.terms });
}

function nextArrival() {
  return new Promise((resolve) => {
    onArrival = () => resolve(true);
  });
}

export class Points {
  /** @param {PointsPayload} payload */
  update(payload) {
    latest = payload;
    onArrival?.();
  }

  destroy() {}
}
