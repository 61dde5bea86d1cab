// The controls beside the transport. Their labels, choices and tooltips are those of Python's `View`.
import { element, setChoices, setText } from "../platform/elements.js";
/** @import { Control, PlayerPayload, Residuals, View } from "../bridge/payloads.js" */

/** An input inside its label: a checkbox before the words, and a menu after them. */
class Labelled {
  words = document.createTextNode("");
  root = element("label");

  /** @param {HTMLInputElement | HTMLSelectElement} input */
  constructor(input) {
    if (input instanceof HTMLSelectElement) this.root.append(this.words, input);
    else this.root.append(input, this.words);
  }

  /**
   * @param {Control<unknown>} control
   * @param {boolean} isShown
   */
  update({ label, help }, isShown) {
    setText(this.words, label);
    this.root.title = help;
    this.root.hidden = !isShown;
  }
}

export class Tools {
  logLoss = element("input", { type: "checkbox" });
  residuals = element("select");
  thisStep = element("input", { type: "checkbox" });
  transformed = element("input", { type: "checkbox" });
  reveals = element("input", { type: "checkbox" });
  labels = {
    transformed: new Labelled(this.transformed),
    logLoss: new Labelled(this.logLoss),
    residuals: new Labelled(this.residuals),
    thisStep: new Labelled(this.thisStep),
    reveals: new Labelled(this.reveals),
  };
  handButton = element("button");
  root = element("div", { className: "lab-tools" });

  /**
   * @param {(change: Partial<View>) => void} onChange
   * @param {() => void} onHandButton
   */
  constructor(onChange, onHandButton) {
    this.logLoss.onchange = () => onChange({ log_loss: this.logLoss.checked });
    this.residuals.onchange = () => onChange({ residuals: /** @type {Residuals} */ (this.residuals.value) });
    this.thisStep.onchange = () => onChange({ this_step: this.thisStep.checked });
    this.transformed.onchange = () => onChange({ transformed: this.transformed.checked });
    this.reveals.onchange = () => onChange({ reveals: this.reveals.checked });
    this.handButton.onclick = onHandButton;
    this.root.append(...Object.values(this.labels).map((label) => label.root), this.handButton);
  }

  /**
   * @param {PlayerPayload} payload
   * @param {{ isLog: boolean, isByHand: boolean, residuals: Residuals, needsResiduals: boolean }} shown
   *   What the charts show, which is not always what the payload's `view` asks for.
   */
  update({ view, viewControls, model, scene }, { isLog, isByHand, residuals, needsResiduals }) {
    const hasTools = !view.hidden.includes("tools");
    const isSingleRun = Boolean(model);
    this.labels.logLoss.update(viewControls.log_loss, hasTools && !isByHand);
    this.labels.residuals.update(viewControls.residuals, hasTools && isSingleRun);
    this.labels.thisStep.update(viewControls.this_step, hasTools && isSingleRun && !isByHand);
    this.labels.reveals.update(viewControls.reveals, isByHand);
    this.labels.transformed.update(viewControls.transformed, hasTools && !isByHand && Boolean(scene?.canTransform));

    this.reveals.checked = view.reveals;
    this.transformed.checked = view.transformed;
    this.logLoss.checked = isLog;
    this.thisStep.checked = view.this_step;
    const areas = typeof model?.marks.bend === "number" ? { squares: "Areas" } : {}; // only squared errors are squares
    setChoices(this.residuals, Object.entries({ ...viewControls.residuals.choices, ...areas }));
    this.residuals.value = residuals;
    for (const option of this.residuals.options) option.disabled = needsResiduals && option.value === "none";

    this.handButton.hidden = !isByHand && !(hasTools && isSingleRun && scene?.isLine);
    this.handButton.classList.toggle("lab-primary", isByHand);
    this.handButton.title = isByHand ? "" : viewControls.by_hand.help;
    setText(this.handButton, isByHand ? "Let the optimizer go on" : viewControls.by_hand.label);
  }
}
