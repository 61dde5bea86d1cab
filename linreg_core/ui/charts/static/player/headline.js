// The line above the charts: the equation, or a race's legend, and the current epoch's scores.
import { element, setPieces, setText } from "../platform/elements.js";
import { legendItem, trackDash, trackRole } from "../plots/legend.js";
import { equationPieces } from "../text/equation.js";
import { numberText, rSquaredText } from "../text/numbers.js";
/** @import { PlayerPayload } from "../bridge/payloads.js" */

/** @typedef {{ name: string, textAt: (frame: number) => string }} Reading */

const MAX_TERMS = 11;

/**
 * @param {PlayerPayload} payload
 * @param {boolean} isByHand
 */
function readingsOf({ tracks, model, epochs, batches, loss: { best, name } }, isByHand) {
  /** @type {Reading[]} */
  const readings = [];
  /** @type {(name: string, textAt: Reading["textAt"]) => unknown} */
  const add = (label, textAt) => readings.push({ name: label, textAt });
  if (!isByHand) add("epoch", (frame) => Math.floor(epochs[frame]).toLocaleString("en"));
  if (batches) add("step", (frame) => Math.round(epochs[frame] * batches.stepsAnEpoch).toLocaleString("en"));
  if (!model) return readings;

  const [{ loss, testLoss }] = tracks;
  const { objective, rSquared, testRSquared, rates } = model;
  if (rates && !isByHand) add("rate", (frame) => numberText(rates[frame], 2));
  add(isByHand ? `your ${name}` : name, (frame) => numberText(loss[frame]));
  if (isByHand) add("best", () => numberText(best));
  if (objective) add("objective", (frame) => numberText(objective[frame]));
  add("R²", (frame) => rSquaredText(rSquared[frame]));
  if (testLoss) add(`held-out ${name}`, (frame) => numberText(testLoss[frame]));
  if (testRSquared) add("held-out R²", (frame) => rSquaredText(testRSquared[frame]));
  return readings;
}

export class Headline {
  equation = element("div", { className: "lab-equation lab-terms" });
  list = element("dl");
  root = element("div", { className: "lab-headline" }, this.equation, this.list);
  /** @type {PlayerPayload | undefined} */
  payload;
  /** @type {(Reading & { cell: HTMLElement })[]} */
  readings = [];

  /**
   * @param {PlayerPayload} payload
   * @param {boolean} isByHand
   */
  update(payload, isByHand) {
    const { tracks, model, writing } = payload;
    this.payload = payload;
    this.readings = readingsOf(payload, isByHand).map((reading) => ({ ...reading, cell: element("dd") }));
    this.list.replaceChildren(
      ...this.readings.map(({ name, cell }) => element("div", {}, element("dt", {}, name), cell)),
    );
    this.equation.classList.toggle("lab-long", writing.labels.length > 3);
    this.equation.classList.toggle("lab-legend", !model);
    if (model) return;
    this.equation.replaceChildren(
      ...tracks.map(({ label }, at) => legendItem([label, trackRole(tracks, at), trackDash(at)])),
    );
  }

  /** @param {number} frame */
  show(frame) {
    for (const { textAt, cell } of this.readings) setText(cell, textAt(frame));
    if (!this.payload?.model) return;
    setPieces(this.equation, equationPieces(this.payload.writing, this.payload.model.numbers[frame], MAX_TERMS));
  }
}
