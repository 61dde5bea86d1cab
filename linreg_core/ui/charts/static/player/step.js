// This step: the optimizer's update rule, and a table of what it did to each weight in the current epoch.
import { element, setText } from "../platform/elements.js";
import { numberText } from "../text/numbers.js";
/** @import { PlayerPayload } from "../bridge/payloads.js" */

const COLUMNS = ["w before", "gradient g", "step", "w after"];
const MAX_WEIGHTS = 12;

/**
 * @param {string} name
 * @param {HTMLElement[]} cells
 */
function tableLine(name, cells) {
  return element("tr", {}, element("th", {}, name), ...cells);
}

export class ThisStep {
  heading = element("strong");
  note = element("div", { className: "lab-note" });
  root = element("section", { className: "lab-step" });
  /** @type {PlayerPayload | undefined} */
  payload;
  /** @type {HTMLElement[][]} By weight, then by column. */
  cells = [];

  /** @param {PlayerPayload} payload */
  update(payload) {
    const { step, model } = payload;
    this.payload = payload;
    this.root.hidden = !step;
    if (!step || !model) return;
    const { names } = model;
    this.cells = names.slice(0, MAX_WEIGHTS).map(() => COLUMNS.map(() => element("td")));
    const titles = COLUMNS.map((title) => element("th", {}, title));
    const lines = this.cells.map((cells, at) => tableLine(names[at], cells));
    const rule = step.formula.map((line) => element("div", { className: "lab-formula" }, line));
    this.root.replaceChildren(
      element("div", {}, this.heading, ...rule, this.note),
      element("div", {}, element("table", {}, tableLine("", titles), ...lines)),
    );
  }

  /** @param {number} frame */
  show(frame) {
    if (!this.payload?.step || !this.payload.model?.weights) return;
    const { epochs, step, batches } = this.payload;
    const { rates, names } = this.payload.model;
    const weights = this.payload.model.weights[frame];
    const hasStepped = frame > 0;
    const epoch = Math.ceil(epochs[frame]).toLocaleString("en");
    const within = Math.round((epochs[frame] % 1) * (batches?.stepsAnEpoch ?? 0));
    const which = within ? `Step ${within} of epoch ${epoch}` : `The step that ends epoch ${epoch}`;
    setText(this.heading, hasStepped ? which : "Before the first step");
    const values = [`η = ${numberText(rates?.[frame] ?? step.rate)}`, ...step.values].join(", ");
    const more = names.length > MAX_WEIGHTS ? ` The first ${MAX_WEIGHTS} of ${names.length} weights.` : "";
    setText(this.note, `${values}. ${step.context}${more}`);
    this.cells.forEach((cells, at) => {
      const change = step.steps[frame][at];
      const numbers = [weights[at] - change, step.gradients[frame][at], change, weights[at]];
      cells.forEach((cell, column) => setText(cell, hasStepped || column === 0 ? numberText(numbers[column]) : "–"));
    });
  }
}
