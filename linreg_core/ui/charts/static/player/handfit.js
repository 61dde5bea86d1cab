// Two handles on the line. The server turns them into the model, and sends back its equation and loss.
import { parametersThrough, pointsOnLine } from "../math/line.js";
import { element } from "../platform/elements.js";
/** @import { Point, Scene, Vector } from "../bridge/payloads.js" */
/** @import { FitChart } from "../plots/fit.js" */

const REPORT_MS = 120; // the shortest time between two reports during a drag
/** @type {Partial<Record<string, number>>} */
const KEY_PIXELS = { ArrowUp: -3, ArrowRight: -3, ArrowDown: 3, ArrowLeft: 3 };

export class HandFit {
  /** @type {Scene} */
  scene;
  /** @type {Point[]} Two points on the line. A handle changes its point in place. */
  ends;
  /** @type {{ end: Point, button: HTMLButtonElement }[]} */
  handles;
  /** @type {FitChart | undefined} */
  chart;
  report;
  reportedAt = 0;

  /**
   * @param {Scene} scene
   * @param {Vector} parameters
   * @param {boolean} hasIntercept
   * @param {(ends: Point[]) => void} report
   */
  constructor(scene, parameters, hasIntercept, report) {
    this.report = report;
    this.ends = pointsOnLine(scene, parameters, hasIntercept);
    const movable = hasIntercept ? this.ends : this.ends.slice(1);
    this.handles = movable.map((end) => ({ end, button: this.buildButton(end) }));
    // The axes hold still under the hand, and reach as far as the handles.
    const heights = [...scene.yAxis.range, ...movable.map(([, y]) => y)];
    this.scene = { ...scene, yAxis: { ...scene.yAxis, range: [Math.min(...heights), Math.max(...heights)] } };
  }

  /** @param {Point} end */
  buildButton(end) {
    const button = element("button", { className: "lab-handle", "aria-label": "Move the line with the arrow keys" });
    button.onpointerdown = (event) => button.setPointerCapture(event.pointerId);
    button.onpointermove = (event) => {
      if (!this.chart || !button.hasPointerCapture(event.pointerId)) return;
      this.move(this.chart, end, this.chart.pointer(event).top);
    };
    button.onlostpointercapture = () => this.report(this.ends);
    button.onkeydown = (event) => {
      const pixels = KEY_PIXELS[event.key];
      if (!this.chart || !pixels) return;
      event.preventDefault();
      this.move(this.chart, end, this.chart.toY(end[1]) + pixels);
    };
    button.onkeyup = (event) => {
      if (KEY_PIXELS[event.key]) this.report(this.ends);
    };
    return button;
  }

  /** @param {FitChart} chart */
  attach(chart) {
    if (this.chart) return;
    this.chart = chart;
    chart.stage.append(...this.handles.map(({ button }) => button));
    chart.onPaint = () => {
      for (const { end, button } of this.handles) {
        button.style.translate = `${chart.toX(end[0])}px ${chart.toY(end[1])}px`;
      }
    };
  }

  /**
   * @param {FitChart} chart
   * @param {Point} end
   * @param {number} top Where the handle should go, in pixels. It stops at the edge of the plotting area.
   */
  move(chart, end, top) {
    const { area } = chart;
    end[1] = chart.fromY(Math.max(area.top, Math.min(area.top + area.height, top)));
    chart.show([this.parameters()]);
    if (performance.now() - this.reportedAt < REPORT_MS) return;
    this.reportedAt = performance.now();
    this.report(this.ends);
  }

  parameters() {
    return parametersThrough(this.scene, this.ends);
  }

  destroy() {
    if (this.chart) this.chart.onPaint = undefined;
    for (const { button } of this.handles) button.remove();
  }
}
