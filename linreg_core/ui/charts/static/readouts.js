// The numbers beside the charts: the headline, the coefficients and the current step.
import { element, equation, numberText, setText } from "./dom.js";
import { trackDash, trackRole } from "./loss.js";

export class Headline {
  constructor() {
    this.equation = element("div", { className: "lab-equation" });
    this.figures = element("dl");
    this.root = element("div", { className: "lab-headline" }, this.equation, this.figures);
  }

  update({ tracks, model, writing, epochs, loss }, isByHand) {
    Object.assign(this, { model, writing });
    const [{ loss: losses, testLoss }] = tracks;
    this.entries = Object.entries({
      epoch: !isByHand && ((frame) => epochs[frame].toLocaleString("en")),
      [isByHand ? "your loss" : "loss"]: model && ((frame) => numberText(losses[frame])),
      best: isByHand && (() => numberText(loss.best)),
      objective: model?.objective && ((frame) => numberText(model.objective[frame])),
      "R²": model && ((frame) => rSquared(1 - losses[frame] / model.variance)),
      "held-out loss": testLoss && ((frame) => numberText(testLoss[frame])),
      "held-out R²": model?.testVariance && ((frame) => rSquared(1 - testLoss[frame] / model.testVariance)),
    })
      .filter(([, write]) => write)
      .map(([name, write]) => [name, write, element("dd")]);
    this.figures.replaceChildren(
      ...this.entries.map(([name, , value]) => element("div", {}, element("dt", {}, name), value)),
    );
    this.equation.classList.toggle("lab-long", writing.labels.length > 3);
    this.equation.classList.toggle("lab-legend", !model);
    if (model) return;
    const swatch = (at) => element("i", { className: trackDash(at), style: `color: var(--${trackRole(tracks, at)})` });
    this.equation.replaceChildren(...tracks.map(({ label }, at) => element("span", {}, swatch(at), label)));
  }

  show(frame) {
    for (const [, write, value] of this.entries) setText(value, write(frame));
    if (this.model) setText(this.equation, equation(this.writing, this.model.numbers[frame], 11));
  }
}

const rSquared = (value) => (value > -100 ? value.toFixed(3).replace("-", "−") : numberText(value, 2));

/** One bar for each coefficient, as long as its effect. With a penalty, the penalised weights instead. */
export class Bars {
  constructor() {
    this.title = element("strong");
    this.list = element("div", { tabIndex: 0, role: "group" });
    this.root = element("div", { className: "lab-bars" }, this.title, this.list);
  }

  update({ model, scene, writing }) {
    this.root.hidden = !model || (!model.objective && Boolean(scene.x));
    if (this.root.hidden) return;
    const { weights, numbers, parameters, spreads, objective } = model;
    const names = objective ? model.names : writing.labels;
    this.value = (frame, at) => (objective ? weights : numbers)[frame][at];
    this.effect = (frame, at) => (objective ? weights[frame][at] : parameters[frame][at] * spreads[at]);
    this.items = [...names.keys()].slice(objective && !writing.hasIntercept ? 0 : 1).map((at) => {
      const [value, bar] = [element("b"), element("i")];
      const node = element("div", { title: names[at] }, element("span", {}, names[at]), value, element("u", {}, bar));
      return { at, value, bar, node };
    });
    const sizes = (frame) => this.items.map(({ at }) => Math.abs(this.effect(frame, at)));
    const [first, last] = [0, numbers.length - 1].map((frame) => Math.max(...sizes(frame)));
    this.longest = Math.max(first, Math.min(last, 1e3 * first || last)) || 1;
    this.list.ariaLabel = objective ? "Penalised weights" : "Coefficients";
    setText(this.title, this.list.ariaLabel);
    this.list.replaceChildren(...this.items.map(({ node }) => node));
  }

  show(frame) {
    if (this.root.hidden) return;
    for (const { at, value, bar, node } of this.items) {
      setText(value, numberText(this.value(frame, at), 3));
      node.classList.toggle("lab-zero", this.value(frame, at) === 0);
      bar.style.scale = `${Math.max(-1, Math.min(1, this.effect(frame, at) / this.longest))} 1`;
    }
  }
}

export class ThisStep {
  constructor() {
    this.root = element("section", { className: "lab-step" });
  }

  update({ step, model, epochs }) {
    Object.assign(this, { step, model, epochs });
    this.root.hidden = !step;
    if (!step) return;
    this.heading = element("strong");
    this.cells = model.names.slice(0, 12).map(() => [0, 1, 2, 3].map(() => element("td")));
    const row = (name, cells) => element("tr", {}, element("th", {}, name), ...cells);
    const head = row(
      "",
      ["w before", "gradient g", "step", "w after"].map((name) => element("th", {}, name)),
    );
    const table = element("table", {}, head, ...this.cells.map((cells, at) => row(model.names[at], cells)));
    const more = model.names.length > 12 ? ` The first 12 of ${model.names.length} weights.` : "";
    const rule = step.formula.map((line) => element("div", { className: "lab-formula" }, line));
    this.root.replaceChildren(
      element("div", {}, this.heading, ...rule, element("div", { className: "lab-note" }, step.context + more)),
      element("div", {}, table),
    );
  }

  show(frame) {
    if (!this.step) return;
    setText(
      this.heading,
      frame ? `The step that ends epoch ${this.epochs[frame].toLocaleString("en")}` : "Before the first step",
    );
    this.cells.forEach((cells, at) => {
      const [after, step] = [this.model.weights[frame][at], this.step.steps[frame][at]];
      const values = [after - step, this.step.gradients[frame][at], step, after];
      cells.forEach((cell, column) => setText(cell, frame || !column ? numberText(values[column]) : "–"));
    });
  }
}
