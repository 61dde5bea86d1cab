// Lines that do not move, over a cloud of points. A click on a point sets its row aside.
import { element } from "../platform/elements.js";
import { plotlyText } from "./axes.js";
import { Chart } from "./chart.js";
import { SET_ASIDE, cloudLegend, describePoint, nearest, paintCloud } from "./cloud.js";
import { legendItem } from "./legend.js";
/** @import { RowClicks } from "../bridge/clicks.js" */
/** @import { Series, StillDescription } from "../bridge/payloads.js" */
/** @import { Layout, Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

export class StillChart extends Chart {
  /** @type {StillDescription | undefined} */
  description;
  /** @type {RowClicks | undefined} Without it, a click does nothing. */
  clicks;
  // It lies over the plot. In the caption it could take a new line, and so move the point that was just clicked.
  asideLegend = element("span", { className: "lab-legend lab-aside" });

  /**
   * @param {HTMLElement} parent
   * @param {string} name
   */
  constructor(parent, name) {
    super(parent, name);
    this.stage.append(this.asideLegend);
    this.onClick((pointer) => this.toggleRow(pointer));
  }

  /**
   * @param {StillDescription} description
   * @param {Layout} layout
   */
  update(description, layout = {}, hint = "") {
    const { name, title, key, xAxis, yAxis, series, cloud, note, aside } = description;
    this.description = description;
    this.root.dataset.chart = name;
    this.begin(key, xAxis, yAxis);
    const [traces, leading] = this.leadingTraces();
    /** @type {LegendEntry[]} */
    const lines = series.filter(({ label }) => label).map(({ label, role, shape }) => [label, role, shape]);
    const legend = [...(cloud ? cloudLegend(cloud) : []), ...leading, ...lines];
    this.label(title, legend, `${title || "Chart"}: ${yAxis.title} against ${xAxis.title}`, note, hint);
    this.asideLegend.replaceChildren(
      ...aside.map((text, at) => legendItem(at ? [text, "faint", "solid"] : [text, "aside", "hollow"])),
    );
    this.clicks?.answer((row) => {
      const at = cloud?.rowLabels?.indexOf(row) ?? -1;
      return at < 0 ? undefined : cloud?.parts[at] === SET_ASIDE;
    });
    this.draw([...traces, ...series.map((each) => this.trace(each))], layout);
  }

  /**
   * What a subclass draws before the series, and its part of the legend.
   * @returns {[Trace[], LegendEntry[]]}
   */
  leadingTraces() {
    return [[], []];
  }

  /**
   * @param {Series} series
   * @returns {Trace}
   */
  trace({ x, y, role, shape, label }) {
    if (shape === "band") return this.line(x, y, role, { width: 0 }, { fill: "toself", fillcolor: this.color(role) });
    const style = { dash: shape, width: { solid: 2.5, dot: 2, dash: 1.5 }[shape] };
    return this.line(x, y, role, style, { name: plotlyText(label) });
  }

  /**
   * Where the points are, across.
   * @returns {ArrayLike<number>}
   */
  places() {
    return this.description?.cloud?.x ?? [];
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintStill(context) {
    const cloud = this.description?.cloud;
    if (cloud?.x) paintCloud(context, this, cloud, cloud.x);
  }

  /**
   * @override
   * @param {Pointer} pointer
   */
  tipAt(pointer) {
    const [cloud, x] = [this.description?.cloud, this.places()];
    const at = cloud ? nearest(this, pointer, x, cloud.y) : -1;
    if (!cloud || at < 0) return "";
    const offer = cloud.parts[at] === SET_ASIDE ? "Click to bring it back" : "Click to set it aside";
    return [...describePoint(this, cloud, at, x[at]), ...(this.clicks && cloud.rowLabels ? [offer] : [])].join("\n");
  }

  /**
   * @param {Pointer} pointer
   * @returns Whether a row was clicked.
   */
  toggleRow(pointer) {
    const cloud = this.description?.cloud;
    const at = cloud ? nearest(this, pointer, this.places(), cloud.y) : -1;
    if (!this.clicks || !cloud?.rowLabels || at < 0) return false;
    this.tip.hidden = true;
    this.clicks.toggle(cloud.rowLabels[at], cloud.parts[at] === SET_ASIDE);
    return true;
  }
}
