// Replays the history of one run or of a race, with every chart and number on the same epoch.
import { between, element, option, setText } from "./dom.js";
import { FitChart } from "./fit.js";
import { HandFit } from "./handfit.js";
import { LandscapeChart } from "./landscape.js";
import { LossChart } from "./loss.js";
import { Bars, Headline, ThisStep } from "./readouts.js";
import { Transport } from "./transport.js";

export class Player {
  constructor(root) {
    this.root = Object.assign(root, { tabIndex: 0, role: "group", onkeydown: (event) => this.transport.onKey(event) });
    root.ariaLabel = "Training player. Space plays and pauses, and the arrow keys step.";
    root.dataset.testid = "player";
    this.transport = new Transport((position) => this.show(position));
    this.readouts = [new Headline(), new Bars(), new ThisStep()];
    this.charts = element("div", { className: "lab-charts" });
    const [headline, bars, step] = this.readouts.map((readout) => readout.root);
    root.append(
      headline,
      this.charts,
      bars,
      element("div", { className: "lab-bar" }, this.transport.root, this.buildTools()),
      step,
    );
  }

  buildTools() {
    const check = (name) =>
      element("input", { type: "checkbox", onchange: (event) => this.setView({ [name]: event.target.checked }) });
    const onchange = (event) => this.setView({ residuals: event.target.value });
    const choices = [option("none", "off"), option("lines", "lines"), option("squares", "squares")];
    this.inputs = {
      log_loss: check("log_loss"),
      this_step: check("this_step"),
      residuals: element("select", { onchange }, ...choices),
    };
    this.handButton = element("button", { onclick: () => (this.hand ? this.transport.play(0) : this.fitByHand()) });
    this.singleRunTools = [
      element("label", {}, "Residuals", this.inputs.residuals),
      element("label", {}, this.inputs.this_step, "This step"),
    ];
    const log = element("label", {}, this.inputs.log_loss, "Log loss");
    return (this.tools = element("div", { className: "lab-tools" }, log, ...this.singleRunTools, this.handButton));
  }

  /** Shown at once, and told to the server so that a link keeps it. */
  setView(change) {
    if ("log_loss" in change) this.refusesLog = !change.log_loss;
    this.payload.view = { ...this.payload.view, ...change };
    this.send("view", this.payload.view);
    this.draw();
    this.transport.show();
  }

  update(payload) {
    const before = this.payload;
    const isNewRun = payload.id !== before?.id;
    if (isNewRun) {
      const isSameData = before?.dataKey === payload.dataKey;
      const isComparable = isSameData && payload.tracks.length === 1 && !this.hand;
      this.earlier = isComparable ? { epochs: before.epochs, loss: before.tracks[0].loss } : undefined;
      this.refusesLog = false;
      if (!isSameData) this.endHandFit();
      this.transport.position = this.loss ? (this.loss.position = 0) : 0;
    }
    if (this.hand) payload.scene = before.scene; // the axes hold still under the hand
    this.payload = payload;
    this.transport.load(payload.times);
    this.draw();
    if (this.hand) this.transport.pauseAt(0);
    else if (isNewRun) this.transport.begin();
    else if (before.live) this.transport.catchUp(payload.live);
    else this.transport.show();
    this.root.dataset.run = payload.id;
  }

  draw() {
    const { payload } = this;
    const { scene, view, model, landscape } = payload;
    const isLog = view.log_loss || (payload.loss.needsLog && !this.refusesLog);
    Object.assign(this.inputs.log_loss, { checked: isLog });
    Object.assign(this.inputs.this_step, { checked: view.this_step });
    this.inputs.residuals.value = view.residuals;
    this.tools.hidden = view.hidden.includes("tools");
    this.singleRunTools.forEach((tool) => (tool.hidden = !model));
    this.handButton.hidden = !scene?.isLine;
    this.handButton.classList.toggle("lab-primary", Boolean(this.hand));
    setText(this.handButton, this.hand ? "Let the optimizer go on" : "Fit by hand");
    this.readouts.forEach((readout) => readout.update(payload, Boolean(this.hand)));
    this.frame = undefined;

    // All charts must exist before any is drawn, since they share the width.
    if (scene) this.fit ??= new FitChart(this.charts);
    this.loss ??= new LossChart(this.charts);
    if (landscape) {
      const onAxes = (across, up) => this.setView({ across, up });
      this.landscape ??= new LandscapeChart(this.charts, { onAxes, onStart: (point) => this.startAt(point) });
    } else {
      this.landscape = void this.landscape?.destroy();
    }
    if (this.fit) this.fit.residuals = this.hand && view.residuals === "none" ? "lines" : view.residuals;
    this.fit?.update(scene, this.parametersAt(this.transport.position));
    this.loss.update(payload, isLog, this.earlier);
    this.landscape?.update(payload);
  }

  parametersAt(position) {
    return this.hand?.parameters() ?? between(this.payload.model.parameters, position);
  }

  show(position) {
    if (this.hand && (position || this.transport.isPlaying)) {
      this.endHandFit();
      this.draw();
    }
    this.fit?.show(this.parametersAt(position));
    this.loss.show(position);
    this.landscape?.show(position);
    const frame = Math.floor(position);
    if (frame === this.frame) return;
    this.frame = frame;
    this.readouts.forEach((readout) => readout.show(frame));
    this.root.dataset.epoch = this.payload.epochs[frame];
    this.transport.scrubber.ariaValueText = `epoch ${this.payload.epochs[frame]}`;
  }

  startAt(point) {
    if (this.payload.view.hidden.includes("tools")) return;
    this.endHandFit();
    this.send("start", point);
  }

  fitByHand() {
    this.transport.pauseAt(0);
    this.hand = new HandFit(this.fit, (ends) => this.send("line", ends));
    this.hand.attach(this.payload.writing.hasIntercept);
    this.draw();
    this.transport.show();
  }

  endHandFit() {
    this.hand = void this.hand?.destroy();
  }

  destroy() {
    for (const part of [this.transport, this.fit, this.loss, this.landscape]) part?.destroy();
  }
}
