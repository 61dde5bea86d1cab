// The loss curves. They are drawn whole, once, and uncovered as the epochs pass.
import { pointOnCurve } from "../math/vectors.js";
import { element, setText } from "../platform/elements.js";
import { clipTraces } from "../platform/internals.js";
import { Chart } from "./chart.js";
import { trackDash, trackRole } from "./legend.js";
/** @import { Dash, PlayerPayload, Track, Vector } from "../bridge/payloads.js" */
/** @import { Trace } from "../platform/plotly.js" */
/** @import { LegendEntry } from "./legend.js" */

/** @typedef {{ epochs: Vector, loss: Vector }} EarlierRun The run before this one, drawn faintly. */

const REPLAYED = "live"; // starts the uid of each trace that is uncovered bit by bit
let chartsMade = 0;

export class LossChart extends Chart {
  clipId = `lab-uncovered-${++chartsMade}`;
  /** @type {SVGRectElement | null} The replayed curves show only inside this rectangle. */
  uncovered;
  /** @type {Track[]} */
  tracks = [];
  /** @type {Vector} */
  epochs = new Float64Array();
  position = 0;

  stopButton = element("button", { className: "lab-early" });

  /**
   * @param {HTMLElement} parent
   * @param {(stopsEarly: boolean) => void} onEarlyStop
   */
  constructor(parent, onEarlyStop) {
    super(parent, "loss");
    this.stopButton.onclick = () => onEarlyStop(this.stopButton.ariaPressed !== "true");
    this.root.append(this.stopButton);
    const clipPath = `<clipPath id="${this.clipId}"><rect y="-99999" height="199999"/></clipPath>`;
    const holder = element("div", { innerHTML: `<svg width="0" height="0">${clipPath}</svg>` });
    this.stage.append(holder);
    this.uncovered = holder.querySelector("rect");
  }

  /**
   * @param {PlayerPayload} payload
   * @param {boolean} isLog
   * @param {EarlierRun | undefined} earlier
   */
  update(payload, isLog, earlier) {
    const { tracks, epochs, lastEpoch, loss, dataKey, earlyStop } = payload;
    this.tracks = tracks;
    this.epochs = epochs;
    const yAxis = { title: loss.title, log: isLog, range: isLog ? loss.log : loss.linear };
    const zoomKey = `${dataKey} ${isLog} ${loss.title}`;
    this.begin(zoomKey, { title: "epoch", range: [-0.015 * lastEpoch, 1.02 * lastEpoch] }, yAxis);
    const traces = [this.line([0, lastEpoch], [loss.best, loss.best], "ink", { dash: "dash", width: 1.5 })];
    /** @type {LegendEntry[]} */
    const legend = [];
    /** @type {(name: string, values: Vector, role: string, dash: Dash) => void} */
    const add = (name, values, role, dash) => {
      const more = { name, uid: `${REPLAYED}${traces.length}`, hoverinfo: undefined, hovertemplate: "%{y:.8~g}" };
      traces.push(this.line(epochs.subarray(0, values.length), values, role, { dash, width: 2.5 }, more));
      if (tracks.length === 1) legend.push([name, role, dash]); // a race's legend is in the headline
    };
    if (earlier) traces.push(this.line(earlier.epochs, earlier.loss, "faint", {}, { uid: "earlier" }));
    tracks.forEach((track, at) => {
      add(tracks.length > 1 ? track.label : "training", track.loss, trackRole(tracks, at), trackDash(at));
      if (track.testLoss) add("held out", track.testLoss, "test", "dot");
    });
    if (earlier) legend.push(["last run", "faint", "solid"]);
    legend.push(["best", "ink", "dash"]);
    if (earlyStop) {
      traces.push(...earlyStop.rest.map(({ x, y, role }) => this.line(x, y, role, { dash: "dot" })));
      /** @type {Trace} */
      const star = { mode: "markers", marker: { symbol: "star", size: 15, color: this.color("test") } };
      traces.push(this.line([earlyStop.epoch], [earlyStop.loss], "test", {}, star));
      legend.push(["lowest held out", "test", "star"]);
    }
    this.offerEarlyStop(payload);
    const summaries = tracks.map(
      ({ label, loss }) => `${label}: from ${loss[0].toPrecision(3)} to ${loss[loss.length - 1].toPrecision(3)}`,
    );
    this.label("Loss", legend, `Loss by epoch. ${summaries.join(". ")}`);
    const xaxis = { unifiedhovertitle: { text: "epoch %{x:,}" }, ...(lastEpoch < 6 && { dtick: 1 }) };
    this.draw(traces, { hovermode: "x unified", xaxis });
  }

  /** @param {PlayerPayload} payload */
  offerEarlyStop({ earlyStop, view, viewControls, live }) {
    this.stopButton.hidden = !earlyStop || earlyStop.isLast || live || view.hidden.includes("tools");
    this.stopButton.ariaPressed = String(view.early_stop);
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
    /** @param {Vector} values */
    const reached = (values) => pointOnCurve(this.epochs, values, this.position, Boolean(this.axes.yaxis.log));
    const [epoch] = reached(this.epochs);
    this.uncovered?.setAttribute("width", String(Math.max(0, this.toX(epoch) - this.area.left + 0.3)));
    this.tracks.forEach((track, at) => {
      if (track.testLoss) this.paintMarker(context, ...reached(track.testLoss), "test");
      this.paintMarker(context, ...reached(track.loss), trackRole(this.tracks, at));
    });
  }
}
