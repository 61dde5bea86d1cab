// A chart that does not move. Dots go on the canvas, which stays quick with thousands; the rest is Plotly's.
import { plotlyText } from "./axes.js";
import { Chart } from "./chart.js";
/** @import { Series, StillDescription } from "../bridge/payloads.js" */
/** @import { Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

export class StillChart extends Chart {
  /** @type {Series[]} */
  dots = [];

  /** @param {StillDescription} description */
  update({ name, title, xAxis, yAxis, series, note, hover }) {
    this.root.dataset.chart = name;
    this.begin(JSON.stringify([xAxis, yAxis]), xAxis, yAxis);
    this.dots = series.filter(({ shape }) => shape === "points");
    const traces = series.flatMap((each) => this.traces(each));
    /** @type {LegendEntry[]} */
    const legend = series.filter(({ label }) => label).map(({ label, role, shape }) => [label, role, shape]);
    this.label(title, legend, `${title}: ${yAxis.title} against ${xAxis.title}`, note);
    this.draw(traces, hover ? { hovermode: "closest" } : {});
  }

  /**
   * What Plotly draws of a series.
   * @param {Series} series
   * @returns {Trace[]}
   */
  traces({ x, y, role, shape, name }) {
    if (shape === "points") return [];
    if (shape === "band") return [this.line(x, y, role, { width: 0 }, { fill: "toself", fillcolor: this.color(role) })];
    /** @type {(reading: string) => Trace} */
    const hover = (reading) => {
      if (!name) return {};
      const text = Array.from(x, () => plotlyText(name));
      return { text, hoverinfo: undefined, hovertemplate: `%{text}<br>${reading}<extra></extra>` };
    };
    if (shape === "cross") {
      /** @type {Trace} */
      const crosses = { mode: "markers", marker: { symbol: "x", size: 11, color: this.color(role) } };
      return [this.line(x, y, role, {}, { ...hover("diverges at %{x:.3~g}"), ...crosses })];
    }
    const style = { dash: shape, width: shape === "solid" ? 2.5 : 2 };
    return [this.line(x, y, role, style, hover("%{x:.3~g}: %{y:.6~g}"))];
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintStill(context) {
    for (const { x, y, role } of this.dots) this.paintDots(context, x, y, 0, x.length, role);
  }

  /**
   * @override
   * @param {Pointer} pointer
   */
  tipAt(pointer) {
    for (const { x, y, rowLabels } of this.dots) {
      const tip = this.describeNearest(pointer, x, y, rowLabels);
      if (tip) return tip;
    }
    return "";
  }
}
