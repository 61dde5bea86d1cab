// A strip of learning rates for each optimizer. A click on a cell trains with that pair.
import { saveButtons } from "../figure/saving.js";
import { copyOf } from "../figure/sheet.js";
import { element } from "../platform/elements.js";
import { legendItem } from "../plots/legend.js";
import { numberText } from "../text/numbers.js";
/** @import { Send, Strip, SweepPayload } from "../bridge/payloads.js" */
/** @import { LegendEntry } from "../plots/legend.js" */

/** @type {LegendEntry[]} */
const LEGEND = [
  ["converges (stronger is sooner)", "converged", "band"],
  ["unfinished (stronger is nearer)", "unfinished", "band"],
  ["diverges", "diverged", "cross"],
];

export class Sweep {
  grid = element("div", { className: "lab-sweep" });
  reading = element("div", { className: "lab-note", "aria-hidden": "true" }, "\u00a0");
  send;

  /**
   * @param {HTMLElement} root
   * @param {Send<"sweep">} send
   */
  constructor(root, send) {
    this.send = send;
    root.dataset.chart = "sweep";
    const parts = [element("div", { className: "lab-legend" }, ...LEGEND.map(legendItem)), this.grid];
    const draw = () => copyOf(...parts);
    root.append(
      ...parts,
      this.reading,
      saveButtons(() => "sweep", draw),
    );
  }

  /** @param {SweepPayload} payload */
  update({ rates, strips, isOpen }) {
    const isPowerOfTen = (/** @type {number} */ rate) =>
      Math.abs(Math.log10(rate) - Math.round(Math.log10(rate))) < 1e-9;
    const ticks = rates.map((rate) => element("span", {}, isPowerOfTen(rate) ? numberText(rate) : ""));
    this.grid.replaceChildren(
      ...strips.flatMap((strip) => [element("span", {}, strip.label), this.buildStrip(strip, rates, isOpen)]),
      element("span", { className: "lab-note" }, "learning rate"),
      element("div", { className: "lab-ticks", "aria-hidden": "true" }, ...ticks),
    );
  }

  /**
   * The Tab key stops once in each strip, and the arrow keys move along it.
   * @param {Strip} strip
   * @param {number[]} rates
   * @param {boolean} isOpen
   */
  buildStrip({ optimizer, label, cells }, rates, isOpen) {
    const buttons = cells.map(({ status, strength, text }, at) => {
      const words = `${label} at ${numberText(rates[at])}: ${text}`;
      const tell = () => this.reading.replaceChildren(words);
      return element("button", {
        className: status,
        style: `--strength: ${strength}`,
        tabIndex: -1,
        "aria-label": words,
        "aria-disabled": String(!isOpen),
        onpointerenter: tell,
        onfocus: tell,
        onclick: () => (isOpen ? this.send("take", { optimizer, rate: rates[at] }) : tell()),
        onkeydown: ({ key }) => buttons[at + Number(key === "ArrowRight") - Number(key === "ArrowLeft")]?.focus(),
      });
    });
    const merits = cells.map(
      ({ status, strength }) => ({ converged: 2, unfinished: 0, diverged: -2 })[status] + strength,
    );
    buttons[merits.indexOf(Math.max(...merits))].tabIndex = 0;
    return element("div", { role: "toolbar", "aria-label": label }, ...buttons);
  }

  destroy() {}
}
