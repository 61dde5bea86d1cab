// One bar for each coefficient, as long as its effect. With a penalty, the penalised weights instead.
import { saveButtons } from "../figure/saving.js";
import { copyOf } from "../figure/sheet.js";
import { element, setText } from "../platform/elements.js";
import { numberText } from "../text/numbers.js";
/** @import { PlayerPayload, Vector } from "../bridge/payloads.js" */

/**
 * @typedef {object} Quantities
 * @property {string} title
 * @property {string[]} names
 * @property {number} first The first position that gets a bar. The intercept gets none.
 * @property {Vector[]} values By frame: the numbers written over the bars.
 * @property {(frame: number, at: number) => number} effect What a bar's length shows.
 */

/**
 * Undefined for a race, and for an unpenalised curve, which the fit chart shows better.
 * @param {PlayerPayload} payload
 * @returns {Quantities | undefined}
 */
function quantitiesOf({ model, scene, writing }) {
  if (!model) return undefined;
  const { objective, weights, names, numbers, parameters, spreads } = model;
  if (objective && weights) {
    const first = writing.hasIntercept ? 1 : 0;
    return {
      title: "Penalised weights, scaled",
      names,
      first,
      values: weights,
      effect: (frame, at) => weights[frame][at],
    };
  }
  if (scene?.curves.length) return undefined;
  return {
    title: "Coefficients",
    names: writing.labels,
    first: 1,
    values: numbers,
    effect: (frame, at) => parameters[frame][at] * spreads[at],
  };
}

export class Bars {
  title = element("strong");
  list = element("div", { tabIndex: 0, role: "group" });
  save = saveButtons(
    () => "coefficients",
    () => copyOf(this.root),
  );
  /** @type {HTMLElement} */
  root = element("div", { className: "lab-bars", "data-chart": "coefficients" }, this.title, this.list, this.save);
  /** @type {Quantities | undefined} */
  quantities;
  /** @type {{ at: number, number: HTMLElement, bar: HTMLElement, root: HTMLElement }[]} */
  items = [];
  /** The effect that fills a bar. */
  fullEffect = 1;

  /** @param {PlayerPayload} payload */
  update(payload) {
    this.quantities = quantitiesOf(payload);
    this.root.hidden = !this.quantities;
    if (!this.quantities) return;
    const { title, names, first, values, effect } = this.quantities;
    this.items = [...names.keys()].slice(first).map((at) => {
      const [number, bar] = [element("b"), element("i")];
      const root = element("div", { title: names[at] }, element("span", {}, names[at]), number, element("u", {}, bar));
      return { at, number, bar, root };
    });
    /** @param {number} frame */
    const largestEffect = (frame) => Math.max(...this.items.map(({ at }) => Math.abs(effect(frame, at))));
    const [atStart, atEnd] = [largestEffect(0), largestEffect(values.length - 1)];
    // The end of a diverging run would dwarf every earlier frame, so it counts for at most 1,000 times the start.
    const cappedEnd = atStart ? Math.min(atEnd, 1e3 * atStart) : atEnd;
    this.fullEffect = Math.max(atStart, cappedEnd) || 1;
    setText(this.title, title);
    this.list.ariaLabel = title;
    this.list.replaceChildren(...this.items.map(({ root }) => root));
  }

  /** @param {number} frame */
  show(frame) {
    if (!this.quantities) return;
    const { values, effect } = this.quantities;
    for (const { at, number, bar, root } of this.items) {
      setText(number, numberText(values[frame][at], 3));
      root.classList.toggle("lab-zero", values[frame][at] === 0);
      bar.style.scale = `${Math.max(-1, Math.min(1, effect(frame, at) / this.fullEffect))} 1`;
    }
  }
}
