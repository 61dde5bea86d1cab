// Two handles on the line. The server turns them into the model, and sends back its equation and loss.
import { dot, element } from "./dom.js";

const REPORT_MS = 120;
const PLACES = [0.2, 0.8]; // of the way across the chart
const KEY_PIXELS = { ArrowUp: -3, ArrowRight: -3, ArrowDown: 3, ArrowLeft: 3 };

/** Two points on a model's line. Without an intercept the first is the origin, which cannot be moved. */
export function pointsOnLine({ grid, gridTerms }, parameters, hasIntercept) {
  const [first, last] = [gridTerms[0], gridTerms.at(-1)].map((terms) => dot(terms, parameters));
  const ends = PLACES.map((share) => [grid[0] + share * (grid.at(-1) - grid[0]), first + share * (last - first)]);
  return hasIntercept ? ends : [[0, 0], ends.reduce((a, b) => (Math.abs(a[0]) > Math.abs(b[0]) ? a : b))];
}

/** The line with which fitting by hand begins: the model's, with its handles pulled into view. */
export function openingLine(scene, parameters, hasIntercept) {
  const [low, high] = scene.yAxis.range;
  const margin = 0.05 * (high - low);
  const inView = ([x, y]) => [x, Math.max(low + margin, Math.min(high - margin, y))];
  return pointsOnLine(scene, parameters, hasIntercept).map((end, at) => (at || hasIntercept ? inView(end) : end));
}

export class HandFit {
  constructor(scene, parameters, hasIntercept, report) {
    Object.assign(this, { report, reportedAt: 0 });
    this.ends = pointsOnLine(scene, parameters, hasIntercept);
    this.handles = new Map(this.ends.slice(hasIntercept ? 0 : 1).map((end) => [end, this.buildHandle(end)]));
    // The axes hold still under the hand, and reach as far as the handles.
    const heights = [...scene.yAxis.range, ...[...this.handles.keys()].map(([, y]) => y)];
    this.scene = { ...scene, yAxis: { ...scene.yAxis, range: [Math.min(...heights), Math.max(...heights)] } };
  }

  buildHandle(end) {
    const handle = element("button", { className: "lab-handle", "aria-label": "Move the line with the arrow keys" });
    handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
    handle.onpointermove = (event) =>
      handle.hasPointerCapture(event.pointerId) && this.move(end, this.chart.pointer(event).top);
    handle.onlostpointercapture = () => this.report(this.ends);
    handle.onkeydown = (event) => {
      if (!KEY_PIXELS[event.key]) return;
      event.preventDefault();
      this.move(end, this.chart.toY(end[1]) + KEY_PIXELS[event.key]);
    };
    handle.onkeyup = (event) => KEY_PIXELS[event.key] && this.report(this.ends);
    return handle;
  }

  attach(chart) {
    if (this.chart) return;
    this.chart = chart;
    chart.stage.append(...this.handles.values());
    chart.overlay = () => {
      for (const [[x, y], handle] of this.handles) handle.style.translate = `${chart.toX(x)}px ${chart.toY(y)}px`;
    };
  }

  move(end, top) {
    const [, highest, , height] = this.chart.area;
    end[1] = this.chart.fromY(Math.max(highest, Math.min(highest + height, top)));
    this.chart.show(this.parameters());
    if (performance.now() - this.reportedAt < REPORT_MS) return;
    this.reportedAt = performance.now();
    this.report(this.ends);
  }

  /** The line through the handles, in the form that the chart draws. */
  parameters() {
    const { grid, gridTerms } = this.scene;
    const termAt = (x) =>
      gridTerms[0][1] + ((x - grid[0]) / (grid.at(-1) - grid[0])) * (gridTerms.at(-1)[1] - gridTerms[0][1]);
    const [[x0, y0], [x1, y1]] = this.ends;
    const weight = (y1 - y0) / (termAt(x1) - termAt(x0));
    return [y0 - weight * termAt(x0), weight];
  }

  destroy() {
    this.chart.overlay = undefined;
    this.handles.forEach((handle) => handle.remove());
  }
}
