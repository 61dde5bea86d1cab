// Replays the history of one run or of a race, with every chart and number on the same epoch.
import { RowClicks } from "../bridge/clicks.js";
import { isLineScene, openingLine } from "../math/line.js";
import { between, frameAt } from "../math/vectors.js";
import { element } from "../platform/elements.js";
import { Bars } from "../player/bars.js";
import { SliderDrag } from "../player/drag.js";
import { HandFit } from "../player/handfit.js";
import { Headline } from "../player/headline.js";
import { ThisStep } from "../player/step.js";
import { Tools } from "../player/tools.js";
import { Transport } from "../player/transport.js";
import { FitChart } from "../plots/fit.js";
import { LandscapeChart } from "../plots/landscape.js";
import { LossChart } from "../plots/loss.js";
/** @import { PlayerPayload, Point, Preview, Send, View } from "../bridge/payloads.js" */
/** @import { EarlierRun } from "../plots/loss.js" */

const NEAR_FRAMES = 30;

export class Player {
  root;
  send;
  clicks = new RowClicks((clicks) => this.send("aside", clicks));
  transport = new Transport((position) => this.show(position));
  tools = new Tools(
    (change) => this.setView(change),
    () => this.toggleHandFit(),
  );
  headline = new Headline();
  bars = new Bars();
  thisStep = new ThisStep((epoch) => this.goTo(epoch));
  drag = new SliderDrag((preview, notch) => this.showPreview(preview, notch));
  charts = element("div", { className: "lab-charts" });
  /** @type {FitChart | undefined} */
  fit;
  /** @type {LossChart | undefined} */
  loss;
  /** @type {LandscapeChart | undefined} */
  landscape;
  /** @type {HandFit | undefined} Exists while the line is being fitted by hand. */
  hand;

  /** @type {PlayerPayload | undefined} */
  payload;
  /** @type {EarlierRun | undefined} */
  earlier;
  /** The visitor has turned the logarithmic axis off for this run, even if the run needs one. */
  refusesLog = false;
  /** @type {number | undefined} The frame whose numbers are on screen. */
  frame;
  /** @type {number | undefined} An epoch to stop at, once its frame has arrived. */
  wantedEpoch;
  /** @type {number | undefined} The epoch around which the server was last asked for every frame. */
  focus;

  /**
   * @param {HTMLElement} root
   * @param {Send<"player">} send
   */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    root.classList.add("lab-player");
    root.tabIndex = 0;
    root.role = "group";
    root.ariaLabel = "Training player. Space plays and pauses, and the arrow keys step.";
    root.dataset.testid = "player";
    root.onkeydown = (event) => this.transport.onKey(event);
    const controls = element("div", { className: "lab-bar" }, this.transport.root, this.tools.root);
    root.append(this.headline.root, this.charts, this.bars.root, controls, this.thisStep.root);
  }

  /**
   * Shown at once, and told to the server so that a link keeps it.
   * @param {Partial<View>} change
   */
  setView(change) {
    if (!this.payload) return;
    if ("log_loss" in change) this.refusesLog = !change.log_loss;
    if (change.this_step) {
      // It needs room for more numbers, and so comes with fewer frames. The one on show must be among them.
      this.focus = this.payload.epochs[Math.floor(this.transport.position)];
      this.send("focus", this.focus);
    }
    this.payload.view = { ...this.payload.view, ...change };
    this.send("view", this.payload.view);
    this.draw(this.payload);
    this.transport.show();
  }

  /** @param {PlayerPayload} payload */
  update(payload) {
    const before = this.payload;
    const isNewRun = payload.id !== before?.id;
    const onSameData = before?.dataKey === payload.dataKey ? before : undefined;
    if (isNewRun) this.rewind(payload, onSameData);
    else if (payload.loss.title !== before.loss.title) this.earlier = undefined;
    this.updateHandFit(payload, onSameData);
    // Another view of the same run may have other frames, so the place in it is kept by epoch.
    const epoch = this.wantedEpoch ?? before?.epochs[Math.floor(this.transport.position)] ?? 0;
    const hasOtherFrames = !isNewRun && !before.live && payload.epochs.join() !== before.epochs.join();
    this.payload = payload;
    this.wantedEpoch = undefined;
    this.transport.load(payload.times);
    if (hasOtherFrames) this.transport.position = frameAt(payload.epochs, epoch);
    this.drag.update(payload.previews ?? {});
    this.draw(payload);
    if (this.hand) this.transport.pauseAt(0);
    else if (isNewRun) this.transport.begin();
    else if (before.live) this.transport.catchUp(payload.live);
    else if (hasOtherFrames && this.transport.isPlaying) this.transport.play(this.transport.position);
    else this.transport.show();
  }

  /**
   * Gets ready for a new run, and keeps the last one's loss curve if the two can be compared.
   * @param {PlayerPayload} payload
   * @param {PlayerPayload | undefined} onSameData The last payload, unless its data was different.
   */
  rewind(payload, onSameData) {
    const isAlike = onSameData?.loss.title === payload.loss.title && !payload.earlyStop?.rest.length;
    const isComparable = onSameData && isAlike && payload.tracks.length === 1 && !this.hand && !payload.view.by_hand;
    this.earlier = isComparable ? { epochs: onSameData.epochs, loss: onSameData.tracks[0].loss } : undefined;
    this.refusesLog = false;
    this.focus = undefined;
    this.transport.position = 0;
    if (this.loss) this.loss.position = 0;
  }

  /**
   * The server says whether the line is being fitted by hand, so that the verdict and download agree with the chart.
   * Meanwhile the payload's scene is replaced by the hand's, whose axes hold still.
   * @param {PlayerPayload} payload
   * @param {PlayerPayload | undefined} onSameData The last payload, unless its data was different.
   */
  updateHandFit(payload, onSameData) {
    const { view, model, writing } = payload;
    const { scene } = onSameData ?? payload;
    const isByHand = view.by_hand && model && isLineScene(scene);
    if (!isByHand || !onSameData) {
      this.hand?.destroy();
      this.hand = undefined;
    }
    if (!isByHand) return;
    this.hand ??= new HandFit(scene, model.parameters[0], writing.hasIntercept, (ends) => this.send("line", ends));
    if (!this.hand.form.isConnected) this.headline.equation.after(this.hand.form);
    payload.scene = this.hand.scene;
  }

  /** @param {PlayerPayload} payload */
  draw(payload) {
    const { scene, view, model, landscape } = payload;
    const isLog = view.log_loss || (payload.loss.needsLog && !this.refusesLog);
    const isByHand = Boolean(model && view.by_hand);
    const hidesAnswer = payload.holdsBack || (isByHand && !view.reveals);
    this.root.dataset.run = payload.id;
    delete this.root.dataset.dragged;
    // A line is fitted by hand by watching its residuals, so they cannot be off meanwhile.
    const residuals = this.hand && view.residuals === "none" ? "lines" : view.residuals;
    this.tools.update(payload, { isLog, isByHand, residuals, needsResiduals: Boolean(this.hand) });
    this.transport.root.inert = isByHand;
    this.headline.update(payload, isByHand);
    this.bars.update(payload);
    this.thisStep.update(payload);
    this.frame = undefined;

    this.arrangeCharts(payload);
    if (this.fit && scene) {
      this.hand?.attach(this.fit);
      this.fit.residuals = model ? residuals : "none";
      if (model) this.fit.marks = model.marks;
      this.fit.clicks = isByHand || view.hidden.includes("tools") ? undefined : this.clicks;
      const shown = hidesAnswer ? { ...scene, series: [], aside: scene.aside.slice(0, 1) } : scene;
      const explanation = payload.explains ? "Each dot is a row. Training moves the model to them." : "";
      this.fit.load(shown, this.parametersAt(payload, this.transport.position), !isByHand, explanation);
    }
    this.loss?.update(payload, isLog, this.earlier, hidesAnswer);
    if (landscape) this.landscape?.update(payload, landscape, hidesAnswer);
  }

  /**
   * All charts must exist before any is drawn, since they share the width.
   * @param {PlayerPayload} payload
   */
  arrangeCharts({ scene, landscape }) {
    if (scene) {
      this.fit ??= new FitChart(this.charts);
    } else {
      this.fit?.destroy();
      this.fit = undefined;
    }
    this.loss ??= new LossChart(this.charts, (stopsEarly) => this.setView({ early_stop: stopsEarly }));
    if (landscape) {
      this.landscape ??= new LandscapeChart(this.charts, {
        onAxes: (axes) => this.setView(axes),
        onClick: (point) => this.startAt(point),
      });
    } else {
      this.landscape?.destroy();
      this.landscape = undefined;
    }
  }

  /**
   * Each run's.
   * @param {PlayerPayload} payload
   * @param {number} position
   */
  parametersAt({ model, tracks }, position) {
    if (this.hand) return [this.hand.parameters()];
    return (model ? [model] : tracks).map(({ parameters = [] }) => between(parameters, position));
  }

  /**
   * Charts move smoothly between frames; numbers change only from one frame to the next.
   * @param {number} position
   */
  show(position) {
    if (!this.payload) return;
    const { epochs, batches } = this.payload;
    if (this.fit) {
      this.fit.batch = batches?.rows[Math.ceil(position) - 1];
      this.fit.show(this.parametersAt(this.payload, position));
    }
    this.loss?.show(position);
    this.landscape?.show(position);
    const frame = Math.floor(position);
    if (!this.transport.isPlaying) this.fetchFramesNear(frame);
    if (frame === this.frame) return;
    this.frame = frame;
    this.headline.show(frame);
    this.bars.show(frame);
    this.thisStep.show(frame);
    this.root.dataset.epoch = String(Math.floor(epochs[frame]));
    this.transport.scrubber.ariaValueText = `epoch ${Number(epochs[frame].toFixed(3))}`;
  }

  /**
   * A long run comes with some frames left out, but This step must be able to go on one step at a time.
   * @param {number} frame
   */
  fetchFramesNear(frame) {
    const { step, moments, epochs } = this.payload ?? {};
    if (!step || !moments || !epochs || this.wantedEpoch !== undefined) return;
    const [first, last] = [Math.max(0, frame - NEAR_FRAMES), Math.min(moments.length - 1, frame + NEAR_FRAMES)];
    if (moments[last] - moments[first] === last - first || epochs[frame] === this.focus) return;
    this.focus = epochs[frame];
    this.send("focus", this.focus);
  }

  /** @param {number} wanted */
  goTo(wanted) {
    const { epochs } = this.payload ?? {};
    if (!epochs) return;
    const epoch = Math.max(0, Math.min(wanted, epochs[epochs.length - 1]));
    if (!epochs.includes(epoch)) {
      this.wantedEpoch = epoch;
      this.send("focus", epoch);
    }
    this.transport.pauseAt(frameAt(epochs, epoch));
  }

  /**
   * The end of the run for the notch that a slider is being dragged over.
   * @param {Preview | undefined} preview Without one, the real run comes back.
   * @param {string} notch
   */
  showPreview(preview, notch) {
    if (!this.payload) return;
    if (!preview) {
      this.draw(this.payload);
      this.transport.show();
      return;
    }
    if (this.transport.isPlaying) this.transport.waitAtEnd();
    if (this.fit) {
      Object.assign(this.fit, { swings: preview.diverges ? preview.swings : [], batch: undefined });
      this.fit.show([preview.parameters]);
    }
    this.loss?.showPreview(preview);
    this.landscape?.showPreview(preview);
    this.headline.showPreview(preview);
    const epoch = String(preview.epochs[preview.epochs.length - 1]);
    Object.assign(this.root.dataset, { run: `${this.payload.id}-at-${notch}`, epoch, dragged: "" });
  }

  /** @param {Point} point */
  startAt(point) {
    if (!this.payload?.view.hidden.includes("tools")) this.send("start", point);
  }

  toggleHandFit() {
    if (!this.payload) return;
    const { view, scene, model, writing } = this.payload;
    if (view.by_hand) {
      this.send("resume", true);
    } else if (model && isLineScene(scene)) {
      this.send("line", openingLine(scene, model.parameters[0], writing.hasIntercept));
    }
  }

  destroy() {
    for (const part of [this.transport, this.drag, this.fit, this.loss, this.landscape]) part?.destroy();
  }
}
