// The line above the charts: the equation, or a race's legend, and the current epoch's scores.
import { element, setPieces, setText } from "../platform/elements.js";
import { legendItem, trackDash, trackRole } from "../plots/legend.js";
import { equationPieces } from "../text/equation.js";
import { numberText, rSquaredText } from "../text/numbers.js";
/** @import { PlayerPayload, Preview } from "../bridge/payloads.js" */

/** @typedef {{ name: string, textAt: (frame: number) => string }} Reading */

const MAX_TERMS = 11;

/**
 * @param {PlayerPayload} payload
 * @param {boolean} isByHand
 */
function readingsOf({ tracks, model, epochs, batches, view, loss: { best, name } }, isByHand) {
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
  if (isByHand && view.reveals) add("best fit", () => numberText(best));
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
    this.setReadings(readingsOf(payload, isByHand));
    this.equation.classList.remove("lab-diverges");
    this.equation.classList.toggle("lab-long", writing.labels.length > 3);
    this.equation.tabIndex = writing.labels.length > 3 && model ? 0 : -1; // it may need scrolling
    this.equation.classList.toggle("lab-legend", !model);
    if (model) return;
    this.equation.replaceChildren(
      ...tracks.map(({ label }, at) => legendItem([label, trackRole(tracks, at), trackDash(at)])),
    );
  }

  /** @param {Reading[]} readings */
  setReadings(readings) {
    this.readings = readings.map((reading) => ({ ...reading, cell: element("dd") }));
    this.list.replaceChildren(
      ...this.readings.map(({ name, cell }) => element("div", {}, element("dt", {}, name), cell)),
    );
  }

  /** @param {Preview} preview */
  showPreview({ epochs, loss, rSquared, numbers, diverges }) {
    if (!this.payload) return;
    const texts = [
      epochs[epochs.length - 1].toLocaleString("en"),
      numberText(loss[loss.length - 1]),
      rSquaredText(rSquared),
    ];
    this.setReadings(["epoch", this.payload.loss.name, "R²"].map((name, at) => ({ name, textAt: () => texts[at] })));
    for (const { textAt, cell } of this.readings) setText(cell, textAt(0));
    const pieces = diverges
      ? ["It diverges:", "every step overshoots"]
      : equationPieces(this.payload.writing, numbers, MAX_TERMS);
    this.equation.classList.toggle("lab-diverges", diverges);
    setPieces(this.equation, pieces);
  }

  /** @param {number} frame */
  show(frame) {
    for (const { textAt, cell } of this.readings) setText(cell, textAt(frame));
    if (!this.payload?.model) return;
    setPieces(this.equation, equationPieces(this.payload.writing, this.payload.model.numbers[frame], MAX_TERMS));
  }
}
