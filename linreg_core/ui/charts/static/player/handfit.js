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
  boxes = ["Slope", "Intercept"].map((name) => element("input", { type: "number", step: "any", name }));
  form = element("div", { className: "lab-line" });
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
    const typed = this.boxes.slice(0, hasIntercept ? 2 : 1);
    this.form.append(...typed.map((box) => element("label", {}, box.name, box)));
    for (const box of typed) box.onchange = () => this.takeTyped(box);
    this.fillBoxes();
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

  /** The slope and the intercept. */
  line() {
    const [[x0, y0], [x1, y1]] = this.ends;
    const slope = (y1 - y0) / (x1 - x0);
    return [slope, y0 - slope * x0];
  }

  fillBoxes() {
    this.line().forEach((value, at) => {
      this.boxes[at].value = String(Number(value.toPrecision(6)));
    });
  }

  /** @param {HTMLInputElement} box The other keeps its exact value, and not the rounded one that it shows. */
  takeTyped(box) {
    if (Number.isFinite(box.valueAsNumber)) {
      const [slope, intercept] = this.line().map((value, at) => (this.boxes[at] === box ? box.valueAsNumber : value));
      for (const end of this.ends) end[1] = slope * end[0] + intercept;
      this.chart?.show([this.parameters()]);
      this.report(this.ends);
    } else {
      this.fillBoxes();
    }
  }

  /** @param {FitChart} chart */
  attach(chart) {
    if (this.chart) return;
    this.chart = chart;
    chart.stage.append(...this.handles.map(({ button }) => button));
    chart.onPaint = () => {
      const { top, height } = chart.area;
      for (const { end, button } of this.handles) {
        const within = Math.max(top, Math.min(top + height, chart.toY(end[1]))); // a typed line may leave the chart
        button.style.translate = `${chart.toX(end[0])}px ${within}px`;
      }
    };
    chart.root.scrollIntoView({ block: "nearest" }); // on a phone, the button is far below the chart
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
    this.fillBoxes();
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
    this.form.remove();
  }
}
