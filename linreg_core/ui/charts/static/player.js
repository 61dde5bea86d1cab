// Replays the history of one run or of a race, with every chart and number on the same epoch.
import { between, element, option, setText } from "./dom.js";
import { FitChart } from "./fit.js";
import { HandFit, openingLine } from "./handfit.js";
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
    this.handButton = element("button", { onclick: () => this.toggleHandFit() });
    this.singleRunTools = [
      element("label", {}, "Residuals", this.inputs.residuals),
      element("label", {}, this.inputs.this_step, "This step"),
    ];
    this.logTool = element("label", {}, this.inputs.log_loss, "Log loss");
    return element("div", { className: "lab-tools" }, this.logTool, ...this.singleRunTools, this.handButton);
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
    const isSameData = before?.dataKey === payload.dataKey;
    if (isNewRun) {
      const isComparable = isSameData && payload.tracks.length === 1 && !this.hand && !payload.view.by_hand;
      this.earlier = isComparable ? { epochs: before.epochs, loss: before.tracks[0].loss } : undefined;
      this.refusesLog = false;
      this.transport.position = this.loss ? (this.loss.position = 0) : 0;
    }
    // The server says whether the line is being fitted by hand, so that the verdict and download agree.
    const isByHand = payload.view.by_hand && payload.scene?.isLine;
    if (!isByHand || !isSameData) this.hand = void this.hand?.destroy();
    if (isByHand) {
      const { model, writing } = payload;
      const scene = isSameData ? before.scene : payload.scene;
      this.hand ??= new HandFit(scene, model.parameters[0], writing.hasIntercept, (ends) => this.send("line", ends));
      payload.scene = this.hand.scene;
    }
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
    // A line is fitted by hand by watching its residuals, so they cannot be off meanwhile.
    this.inputs.residuals.value = this.hand && view.residuals === "none" ? "lines" : view.residuals;
    this.inputs.residuals.options[0].disabled = Boolean(this.hand);
    const [hasTools, isByHand] = [!view.hidden.includes("tools"), Boolean(model && view.by_hand)];
    this.logTool.hidden = !hasTools;
    this.singleRunTools.forEach((tool) => (tool.hidden = !hasTools || !model));
    this.handButton.hidden = !isByHand && !(hasTools && scene?.isLine);
    this.handButton.classList.toggle("lab-primary", isByHand);
    setText(this.handButton, isByHand ? "Let the optimizer go on" : "Fit by hand");
    this.transport.root.inert = isByHand;
    this.readouts.forEach((readout) => readout.update(payload, isByHand));
    this.frame = undefined;

    // All charts must exist before any is drawn, since they share the width.
    if (scene) this.fit ??= new FitChart(this.charts);
    this.hand?.attach(this.fit);
    this.loss ??= new LossChart(this.charts);
    if (landscape) {
      const onAxes = (across, up) => this.setView({ across, up });
      this.landscape ??= new LandscapeChart(this.charts, { onAxes, onStart: (point) => this.startAt(point) });
    } else {
      this.landscape = void this.landscape?.destroy();
    }
    if (this.fit) this.fit.residuals = this.inputs.residuals.value;
    this.fit?.update(scene, this.parametersAt(this.transport.position));
    this.loss.update(payload, isLog, this.earlier);
    this.landscape?.update(payload);
  }

  parametersAt(position) {
    return this.hand?.parameters() ?? between(this.payload.model.parameters, position);
  }

  show(position) {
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
    this.send("start", point);
  }

  toggleHandFit() {
    const { view, scene, model, writing } = this.payload;
    if (view.by_hand) this.send("resume", true);
    else this.send("line", openingLine(scene, model.parameters[0], writing.hasIntercept));
  }

  destroy() {
    for (const part of [this.transport, this.fit, this.loss, this.landscape]) part?.destroy();
  }
}
