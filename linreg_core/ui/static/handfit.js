// Two handles on the line. The server turns them into a start and sends back its loss.
import { dot, element } from "./dom.js";

const REPORT_MS = 120;
const PLACES = [0.2, 0.8]; // of the way across the chart

export class HandFit {
  constructor(chart, report) {
    Object.assign(this, { chart, report, reportedAt: 0 });
    const { grid, gridTerms } = chart.scene;
    const [first, last] = [gridTerms[0], gridTerms.at(-1)].map((terms) => dot(terms, chart.parameters));
    const [low, high] = chart.scene.yAxis.range;
    const margin = 0.05 * (high - low);
    this.ends = PLACES.map((share) => [
      grid[0] + share * (grid.at(-1) - grid[0]),
      Math.max(low + margin, Math.min(high - margin, first + share * (last - first))),
    ]);
    this.handles = new Map();
  }

  /** Without an intercept the line is pinned to the origin, and has one handle. */
  attach(hasIntercept) {
    if (!hasIntercept) this.ends = [[0, 0], this.ends.reduce((a, b) => (Math.abs(a[0]) > Math.abs(b[0]) ? a : b))];
    for (const end of this.ends.slice(hasIntercept ? 0 : 1)) {
      const handle = element("button", {
        className: "lab-handle",
        "aria-label": "Move the line with the up and down keys",
      });
      handle.onpointerdown = (event) => handle.setPointerCapture(event.pointerId);
      handle.onpointermove = (event) =>
        handle.hasPointerCapture(event.pointerId) && this.move(end, this.chart.pointer(event).top);
      handle.onlostpointercapture = () => this.report(this.ends);
      handle.onkeydown = (event) => {
        const pixels = { ArrowUp: -3, ArrowDown: 3 }[event.key];
        if (!pixels) return;
        event.preventDefault();
        this.move(end, this.chart.toY(end[1]) + pixels);
      };
      handle.onkeyup = (event) => event.key.startsWith("Arrow") && this.report(this.ends);
      this.handles.set(end, this.chart.stage.appendChild(handle));
    }
    this.chart.overlay = () => {
      for (const [[x, y], handle] of this.handles)
        handle.style.translate = `${this.chart.toX(x)}px ${this.chart.toY(y)}px`;
    };
    this.report(this.ends);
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
    const { grid, gridTerms } = this.chart.scene;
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
