// This step: the optimizer's update rule, and a table of every number that it read and wrote.
import { element, setText } from "../platform/elements.js";
import { numberText } from "../text/numbers.js";
/** @import { PlayerPayload } from "../bridge/payloads.js" */

const DIGITS = 6;

/** @param {string} text */
function heading(text) {
  return element("th", { scope: "col" }, text);
}

export class ThisStep {
  title = element("strong");
  epoch = element("input", { type: "number", min: "0", step: "1" });
  rule = element("div", { className: "lab-formula" });
  note = element("div", { className: "lab-note" });
  table = element("table");
  sums = element("div");
  root = element(
    "section",
    { className: "lab-step", "aria-label": "This step" },
    element("header", {}, this.title, element("label", {}, "Go to epoch", this.epoch), this.rule),
    element("div", { tabIndex: 0, role: "group", "aria-label": "The step's numbers" }, this.table, this.sums),
    this.note,
  );
  /** @type {PlayerPayload | undefined} */
  payload;
  /** @type {HTMLElement[][]} By weight, then by column. */
  cells = [];

  /** @param {(epoch: number) => void} onEpoch */
  constructor(onEpoch) {
    this.epoch.onchange = () => {
      if (Number.isFinite(this.epoch.valueAsNumber)) onEpoch(Math.round(this.epoch.valueAsNumber));
    };
  }

  /** @param {PlayerPayload} payload */
  update(payload) {
    const { step } = payload;
    this.payload = payload;
    this.root.hidden = !step;
    if (!step) return;
    const { names, columns, conversions } = step;
    this.cells = conversions.map(() => columns.map(() => element("td")));
    const titles = ["weight", ...columns.map(({ title }) => title)];
    const lines = this.cells.map((cells, at) =>
      element("tr", {}, element("th", { scope: "row" }, `${conversions[at].symbol}: ${names[at]}`), ...cells),
    );
    this.table.replaceChildren(element("tr", {}, ...titles.map(heading)), ...lines);
    this.rule.replaceChildren(...step.formula.map((line) => element("span", {}, line)));
  }

  /** @param {number} frame */
  show(frame) {
    if (!this.payload?.step || !this.payload.model) return;
    const { epochs, step, batches, model } = this.payload;
    const { names, columns, conversions, counts } = step;
    const epoch = Math.ceil(epochs[frame]).toLocaleString("en");
    const within = Math.round((epochs[frame] % 1) * (batches?.stepsAnEpoch ?? 0));
    const which = within ? `Step ${within} of epoch ${epoch}` : `The step that ends epoch ${epoch}`;
    setText(this.title, frame ? which : "Before the first step");
    const values = [`η = ${numberText(step.rates[frame], DIGITS)}`, ...step.values];
    if (counts) values.push(`t = ${counts[frame]}`);
    const more =
      names.length > conversions.length ? ` The first ${conversions.length} of ${names.length} weights.` : "";
    setText(this.note, `${values.join(", ")}. ${step.context}${more}`);
    this.cells.forEach((cells, weight) => {
      columns.forEach((column, at) => {
        const isKnown = frame > 0 || at === columns.length - 1;
        setText(cells[at], isKnown ? numberText(column.values[frame][weight], DIGITS) : "–");
      });
    });
    const sums = conversions.map(({ name, sum, at }) => `${name} = ${sum} = ${numberText(model.numbers[frame][at])}`);
    setText(this.sums, `In the equation: ${sums.join("; ")}`);
  }
}
