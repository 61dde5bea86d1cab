// The loss curves. They are drawn whole, once, and uncovered as the epochs pass.
import { Chart } from "./chart.js";
import { between, element } from "./dom.js";

const DASHES = ["solid", "solid", "solid", "solid", "solid", "solid", "solid", "dot", "dot", "dot"];
let charts = 0;

export const trackRole = (tracks, at) => (tracks.length > 1 ? `run${at % 7}` : "model");
export const trackDash = (at) => DASHES[at];

export class LossChart extends Chart {
  constructor(parent) {
    super(parent, "loss");
    this.clipId = `lab-uncovered-${charts++}`;
    const clip = `<svg width="0" height="0"><clipPath id="${this.clipId}"><rect y="-99999" height="199999"/></clipPath></svg>`;
    this.cover = this.stage.appendChild(element("div", { innerHTML: clip })).querySelector("rect");
    this.position = 0;
  }

  update({ tracks, epochs, lastEpoch, loss, dataKey }, isLog, earlier) {
    Object.assign(this, { tracks, epochs });
    const yAxis = { title: "mean squared error", log: isLog, range: isLog ? loss.log : loss.linear };
    this.begin(`${dataKey} ${isLog}`, { title: "epoch", range: [-0.015 * lastEpoch, 1.02 * lastEpoch] }, yAxis);
    const traces = [this.line([0, lastEpoch], [loss.best, loss.best], "ink", { dash: "dash", width: 1.5 })];
    const legend = [];
    const add = (name, values, role, dash) => {
      const more = { name, uid: `live${traces.length}`, hoverinfo: undefined, hovertemplate: "%{y:.8~g}" };
      traces.push(this.line(epochs.subarray(0, values.length), values, role, { dash, width: 2.5 }, more));
      if (tracks.length === 1) legend.push([name, role, dash]);
    };
    if (earlier) traces.push(this.line(earlier.epochs, earlier.loss, "faint", {}, { uid: "earlier" }));
    tracks.forEach((track, at) => {
      add(tracks.length > 1 ? track.label : "training", track.loss, trackRole(tracks, at), trackDash(at));
      if (track.testLoss) add("held out", track.testLoss, "test", "dot");
    });
    if (earlier) legend.push(["last run", "faint", "solid"]);
    const description = tracks.map(
      ({ label, loss }) => `${label}: from ${loss[0].toPrecision(3)} to ${loss.at(-1).toPrecision(3)}`,
    );
    this.label("Loss", [...legend, ["best", "ink", "dash"]], `Loss by epoch. ${description.join(". ")}`);
    const xaxis = { unifiedhovertitle: { text: "epoch %{x:,}" }, ...(lastEpoch < 6 && { dtick: 1 }) };
    this.draw(traces, { hovermode: "x unified", xaxis });
  }

  show(position) {
    this.position = position;
    this.repaintMoving();
  }

  paintStill() {
    for (const trace of this.plot.querySelectorAll(".scatterlayer .trace")) {
      trace.style.clipPath = trace.matches('[class*="tracelive"]') ? `url(#${this.clipId})` : "";
    }
  }

  paintMoving(context) {
    const pointAt = (values) => {
      const frame = Math.min(Math.floor(this.position), values.length - 1);
      const isLog = this.axes.yaxis.log;
      const rows = [frame, frame + 1]
        .filter((at) => at < values.length)
        .map((at) => [this.epochs[at], isLog ? Math.log(values[at] || 1e-300) : values[at]]);
      const [epoch, value] = between(rows, Math.min(this.position - frame, 1));
      return [epoch, isLog ? Math.exp(value) : value];
    };
    this.cover.setAttribute("width", Math.max(0, this.toX(pointAt(this.epochs)[0]) - this.area[0] + 0.3));
    this.tracks.forEach((track, at) => {
      if (track.testLoss) this.marker(context, ...pointAt(track.testLoss), "test");
      this.marker(context, ...pointAt(track.loss), trackRole(this.tracks, at));
    });
  }
}
