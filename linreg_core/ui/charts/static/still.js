// Charts that do not move, described by still.py.
import { Chart } from "./chart.js";
import { element, plotlyText } from "./dom.js";

/** Dots go on the canvas, which stays quick with thousands; lines and bands are Plotly's. */
class StillChart extends Chart {
  update({ title, xAxis, yAxis, series, note, hover }) {
    this.begin(JSON.stringify([xAxis, yAxis]), xAxis, yAxis);
    this.dots = series.filter(({ shape }) => shape === "points");
    const traces = series.filter(({ shape }) => shape !== "points").map((each) => this.trace(each));
    const legend = series.filter(({ label }) => label).map(({ label, role, shape }) => [label, role, shape]);
    this.label(title, legend, `${title}: ${yAxis.title} against ${xAxis.title}`, note);
    this.draw(traces, hover ? { hovermode: "closest" } : {});
  }

  trace({ x, y, role, shape, name }) {
    const hover = name
      ? {
          text: plotlyText(name),
          hoverinfo: undefined,
          hovertemplate: "%{text}<br>%{x:.3~g}: %{y:.6~g}<extra></extra>",
        }
      : {};
    if (name) hover.text = Array.from(x, () => hover.text);
    if (shape === "band") return this.line(x, y, role, { width: 0 }, { fill: "toself", fillcolor: this.color(role) });
    if (shape === "cross")
      return this.line(
        x,
        y,
        role,
        {},
        {
          ...hover,
          hovertemplate: "%{text}<br>diverges at %{x:.3~g}<extra></extra>",
          mode: "markers",
          marker: { symbol: "x", size: 11, color: this.color(role) },
        },
      );
    return this.line(x, y, role, { dash: shape, width: shape === "solid" ? 2.5 : 2 }, hover);
  }

  paintStill(context) {
    for (const { x, y, role } of this.dots) this.paintDots(context, x, y, 0, x.length, role);
  }

  tipAt(pointer) {
    for (const { x, y, rowLabels } of this.dots) {
      const tip = this.describeNearest(pointer, x, y, rowLabels);
      if (tip) return tip;
    }
  }
}

export class StillCharts {
  constructor(root) {
    this.root = root;
    this.grid = root.appendChild(element("div", { className: "lab-charts lab-stills" }));
    this.charts = [];
  }

  update({ charts }) {
    this.charts.splice(charts.length).forEach((chart) => chart.destroy());
    charts.forEach(({ name }, at) => ((this.charts[at] ??= new StillChart(this.grid, name)).root.dataset.chart = name));
    charts.forEach((chart, at) => this.charts[at].update(chart));
  }

  destroy() {
    this.charts.forEach((chart) => chart.destroy());
  }
}
