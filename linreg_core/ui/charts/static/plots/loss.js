// The loss curves. They are drawn whole, once, and uncovered as the epochs pass.
import { epochAxis, steadyEnd } from "../math/epochs.js";
import { pointOnCurve } from "../math/vectors.js";
import { element, setText } from "../platform/elements.js";
import { clipTraces } from "../platform/internals.js";
import { numberText } from "../text/numbers.js";
import { Chart } from "./chart.js";
import { trackDash, trackRole } from "./legend.js";
/** @import { Dash, PlayerPayload, Preview, Range, Vector } from "../bridge/payloads.js" */
/** @import { Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

/** @typedef {{ epochs: Vector, loss: Vector }} EarlierRun The run before this one, drawn faintly. */
/** @typedef {{ name: string, values: Vector, role: string, dash: Dash }} LossCurve */

const REPLAYED = "live"; // starts the uid of each trace that is uncovered bit by bit
let chartsMade = 0;

/**
 * @param {PlayerPayload} payload
 * @returns {LossCurve[]}
 */
function curvesOf({ tracks }) {
  return tracks.flatMap(({ label, loss, testLoss }, at) => [
    { name: tracks.length > 1 ? label : "training", values: loss, role: trackRole(tracks, at), dash: trackDash(at) },
    ...(testLoss ? [{ name: "held out", values: testLoss, role: "test", dash: /** @type {Dash} */ ("dot") }] : []),
  ]);
}

export class LossChart extends Chart {
  clipId = `lab-uncovered-${++chartsMade}`;
  /** @type {SVGRectElement | null} The replayed curves show only inside this rectangle. */
  uncovered;
  stopButton = element("button", { className: "lab-early" });
  /** @type {PlayerPayload | undefined} */
  payload;
  /** @type {LossCurve[]} */
  curves = [];
  /** Where the axis ends. */
  lastEpoch = 1;
  scale = epochAxis(0, 1);
  /** @type {Vector} Each frame's place across. */
  places = new Float64Array();
  position = 0;
  /** @type {Preview | undefined} Drawn in place of the run while a slider is dragged. */
  preview;

  /**
   * @param {HTMLElement} parent
   * @param {(stopsEarly: boolean) => void} onEarlyStop
   */
  constructor(parent, onEarlyStop) {
    super(parent, "loss");
    this.stopButton.onclick = () => onEarlyStop(!this.payload?.view.early_stop);
    this.root.append(this.stopButton);
    const clipPath = `<clipPath id="${this.clipId}"><rect y="-99999" height="199999"/></clipPath>`;
    const holder = element("div", { innerHTML: `<svg width="0" height="0" aria-hidden="true">${clipPath}</svg>` });
    this.stage.append(holder);
    this.uncovered = holder.querySelector("rect");
  }

  /**
   * @param {PlayerPayload} payload
   * @param {boolean} isLog
   * @param {EarlierRun | undefined} earlier
   * @param {boolean} hidesAnswer
   */
  update(payload, isLog, earlier, hidesAnswer) {
    const { tracks, epochs, lastEpoch, loss, dataKey, earlyStop } = payload;
    this.payload = payload;
    this.preview = undefined;
    this.curves = curvesOf(payload);
    const layout = this.layOut(lastEpoch, isLog, `${dataKey} ${isLog} ${loss.title} ${loss.squeeze}`);
    const { place } = this.scale;
    this.places = epochs.map(place);
    const traces = this.curves.map(({ name, values, role, dash }, at) =>
      this.line(
        this.places.subarray(0, values.length),
        values,
        role,
        { dash, width: 2.5 },
        { name, uid: REPLAYED + at },
      ),
    );
    /** @type {LegendEntry[]} A race's legend is in the headline. */
    const legend = tracks.length > 1 ? [] : this.curves.map(({ name, role, dash }) => [name, role, dash]);
    if (earlier) {
      traces.unshift(this.line(earlier.epochs.map(place), earlier.loss, "faint", {}, { uid: "earlier" }));
      legend.push(["last run", "faint", "solid"]);
    }
    if (!hidesAnswer) {
      traces.unshift(this.bestLine(lastEpoch, loss.best));
      legend.push(["best fit", "ink", "dash"]);
    }
    if (earlyStop) {
      /** @type {Trace} */
      const star = { mode: "markers", marker: { symbol: "star", size: 15, color: this.color("test") } };
      traces.push(...earlyStop.rest.map(({ x, y, role }) => this.line(x.map(place), y, role, { dash: "dot" })));
      traces.push(this.line([place(earlyStop.epoch)], [earlyStop.loss], "test", {}, star));
      legend.push(["lowest held out", "test", "star"]);
    }
    this.offerEarlyStop(payload);
    const summaries = tracks.map(
      (track) =>
        `${track.label}: from ${numberText(track.loss[0])} to ${numberText(track.loss[track.loss.length - 1])}`,
    );
    const note = payload.explains ? "How wrong the model is after each epoch." : "";
    this.label("Loss", legend, `Loss by epoch. ${summaries.join(". ")}`, "", note);
    this.draw(traces, layout);
  }

  /**
   * Sets both axes, and returns what Plotly needs besides.
   * @param {number} lastEpoch
   * @param {boolean} isLog
   * @param {string} zoomKey
   */
  layOut(lastEpoch, isLog, zoomKey) {
    const { title = "", squeeze = 0, log = [0, 1], linear = [0, 1] } = this.payload?.loss ?? {};
    this.lastEpoch = lastEpoch;
    this.scale = epochAxis(squeeze, lastEpoch);
    const { place, ticks } = this.scale;
    const end = place(lastEpoch);
    this.begin(
      zoomKey,
      { title: "epoch", range: [-0.015 * end, 1.02 * end], whole: !ticks },
      { title, log: isLog, range: isLog ? log : linear },
    );
    return { xaxis: ticks ? { tickvals: ticks.map(place), ticktext: ticks.map((tick) => numberText(tick)) } : {} };
  }

  /**
   * @param {number} lastEpoch
   * @param {number} best
   */
  bestLine(lastEpoch, best) {
    return this.line([0, this.scale.place(lastEpoch)], [best, best], "ink", { dash: "dash", width: 1.5 });
  }

  /** @param {PlayerPayload} payload */
  offerEarlyStop({ earlyStop, view, viewControls, live }) {
    this.stopButton.hidden = !earlyStop || earlyStop.isLast || live || view.hidden.includes("tools");
    this.stopButton.title = viewControls.early_stop.help;
    const epoch = earlyStop?.epoch.toLocaleString("en");
    setText(this.stopButton, view.early_stop ? "Go back to the last epoch" : `★ Stop early: use epoch ${epoch}`);
  }

  /** @param {number} position */
  show(position) {
    this.position = position;
    this.repaintMoving();
  }

  /**
   * The curve goes on the canvas. Plotly is needed only for the first picture, and when an axis changes.
   * @param {Preview} preview
   */
  showPreview(preview) {
    const { diverges } = preview;
    const lastEpoch = steadyEnd(this.lastEpoch, preview.lastEpoch);
    const hasSameAxes = lastEpoch === this.lastEpoch && diverges === this.preview?.diverges;
    this.preview = preview;
    if (hasSameAxes || !this.payload) {
      this.repaintMoving();
      return;
    }
    const { view, loss } = this.payload;
    const layout = this.layOut(lastEpoch, diverges || view.log_loss, "dragged");
    // The run on show may be of the other kind, so its axis is no guide. The start is the same for all.
    const [start, bottom] = [Math.log10(preview.loss[0]), loss.log[0]];
    /** @type {Range} */
    const range = this.axes.yaxis.log ? [bottom, start + (diverges ? 6 : 0.2)] : [0, 1.06 * preview.loss[0]];
    this.axes.yaxis = { ...this.axes.yaxis, range };
    this.draw([this.bestLine(lastEpoch, this.payload.loss.best)], layout);
  }

  /**
   * Runs whenever Plotly has drawn, which may have replaced the elements that were clipped.
   * @override
   */
  paintStill() {
    clipTraces(this.plot, REPLAYED, `url(#${this.clipId})`);
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintMoving(context) {
    if (this.isTwin) return; // a saved figure has the whole of each curve, and no mark of the epoch on show
    if (this.preview) {
      const { epochs, loss } = this.preview;
      const places = epochs.map(this.scale.place);
      this.paintLine(context, places, loss, "model", 2.5);
      this.paintMarker(context, places[places.length - 1], loss[loss.length - 1], "model");
      return;
    }
    /** @param {Vector} values */
    const reached = (values) => pointOnCurve(this.places, values, this.position, Boolean(this.axes.yaxis.log));
    const [x] = reached(this.places);
    this.uncovered?.setAttribute("width", String(Math.max(0, this.toX(x) - this.area.left + 0.3)));
    for (const { values, role } of [...this.curves].reverse()) this.paintMarker(context, ...reached(values), role);
  }

  /**
   * @override
   * @param {Pointer} pointer
   */
  tipAt({ x }) {
    const distances = Array.from(this.places, (place) => Math.abs(place - x));
    const frame = distances.indexOf(distances.reduce((least, each) => Math.min(least, each), Infinity));
    const readings = this.curves.filter(({ values }) => frame < values.length);
    const epoch = numberText(this.payload?.epochs[frame] ?? 0, 6);
    return [`epoch ${epoch}`, ...readings.map(({ name, values }) => `${name}: ${numberText(values[frame], 8)}`)].join(
      "\n",
    );
  }
}
