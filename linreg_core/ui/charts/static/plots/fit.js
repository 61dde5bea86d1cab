// The data and the model: a curve through the points, or predicted against actual.
import { dot } from "../math/vectors.js";
import { plotlyValues } from "./axes.js";
import { Chart } from "./chart.js";
/** @import { Dash, Residuals, Scene, Vector } from "../bridge/payloads.js" */
/** @import { Animation, Layout, Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

/**
 * The player's scene, or the editor's. The editor's has fewer parts, points that change, and `earlier`: the
 * heights of the model before the last edit.
 * @typedef {Pick<Scene, "key" | "xAxis" | "yAxis" | "trainCount"> & Partial<Omit<Scene, "x" | "y">>
 *   & { x?: ArrayLike<number>, y: ArrayLike<number>, earlier?: number[] }} FitScene
 */

/** @type {Animation} */
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
const MAX_RESIDUALS = 600; // more would be one solid blot

export class FitChart extends Chart {
  /** @type {FitScene | undefined} */
  scene;
  /** @type {Vector | undefined} */
  parameters;
  /** @type {Residuals} */
  residuals = "none";
  /** The position of the model's curve among Plotly's traces. */
  modelTrace = 0;
  /** @type {(() => void) | undefined} Called after each paint, so that elements over the chart can follow it. */
  onPaint;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    super(parent, "fit");
  }

  /**
   * @param {FitScene} scene
   * @param {Vector | undefined} parameters
   * @param {Layout} layout
   */
  update(scene, parameters, layout = {}) {
    this.scene = scene;
    this.parameters = parameters;
    this.begin(scene.key, scene.xAxis, scene.yAxis);
    /** @type {LegendEntry[]} */
    const legend = [];
    const hasHeldOut = scene.trainCount < scene.y.length;
    if (hasHeldOut) legend.push(["training", "points", "points"], ["held out", "test", "square"]);
    /** @type {Trace[]} */
    const traces = [];
    /**
     * @param {string} name
     * @param {ArrayLike<number>} x
     * @param {ArrayLike<number>} y
     * @param {string} role
     * @param {Dash} dash
     */
    const add = (name, x, y, role, dash, width = 2) => {
      traces.push(this.line(x, y, role, { dash, width }, { name }));
      legend.push([name, role, dash]);
    };
    const { grid = [] } = scene;
    if (!scene.x) add("perfect", scene.yAxis.range, scene.yAxis.range, "ink", "dash");
    if (scene.truth) add("true", grid, scene.truth, "truth", "dot");
    if (scene.earlier) add("before", grid, scene.earlier, "faint", "solid");
    if (scene.x && parameters) add("model", grid, this.curve(), "model", "solid", 3.5);
    this.modelTrace = traces.length - 1;
    if (scene.exact) add("least squares", grid, scene.exact, "ink", "dash", 1.5);
    const description = `${scene.y.length} points of ${scene.yAxis.title} against ${scene.xAxis.title}, with the model`;
    this.label(scene.x ? "Fit" : "Predicted and actual", legend, description, scene.note);
    this.draw(traces, layout);
  }

  /** The model's heights on the grid. A diverging curve is shrunk to a size that SVG can draw. */
  curve() {
    const [low, high] = this.axes.yaxis.range;
    const reach = 1e5 * (high - low);
    const heights = this.predict(this.scene?.gridTerms);
    const shrink = Math.max(1, ...heights.map((y) => Math.abs(y - low) / reach));
    return heights.map((y) => low + (y - low) / shrink);
  }

  /** @param {Vector[] | undefined} termsByPoint */
  predict(termsByPoint) {
    const { parameters } = this;
    return termsByPoint && parameters ? termsByPoint.map((terms) => dot(terms, parameters)) : [];
  }

  /** @param {Vector} parameters */
  show(parameters) {
    this.parameters = parameters;
    if (this.scene?.x) {
      const frame = { data: [{ y: plotlyValues(this.axes.yaxis, this.curve()) }], traces: [this.modelTrace] };
      Plotly.animate(this.plot, frame, AT_ONCE).catch(() => {}); // rejected when a newer frame replaces it
    }
    this.repaintMoving();
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintStill(context) {
    if (this.scene?.x) this.paintPoints(context, this.scene, this.scene.x);
  }

  /**
   * Without a feature to draw against, the points run across by their prediction, and so they move.
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintMoving(context) {
    const { scene } = this;
    const hasResiduals = this.residuals !== "none";
    if (scene && this.parameters && (!scene.x || hasResiduals)) {
      const predicted = this.predict(scene.terms);
      if (hasResiduals) this.paintResiduals(context, scene, predicted);
      if (!scene.x) this.paintPoints(context, scene, predicted);
    }
    this.onPaint?.();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {FitScene} scene
   * @param {ArrayLike<number>} x
   */
  paintPoints(context, { y, trainCount }, x) {
    this.paintDots(context, x, y, 0, trainCount, "points");
    this.paintDots(context, x, y, trainCount, y.length, "test");
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {FitScene} scene
   * @param {number[]} predicted
   */
  paintResiduals(context, scene, predicted) {
    const { x = predicted, y, trainCount } = scene;
    const stride = Math.ceil(trainCount / MAX_RESIDUALS);
    const isSparse = trainCount < 60;
    const rightEdge = this.area.left + this.area.width;
    context.fillStyle = this.color("model");
    for (let at = 0; at < trainCount; at += stride) {
      const [left, top] = [this.toX(x[at]), this.toY(y[at])];
      const length = this.toY(predicted[at]) - top;
      context.globalAlpha = isSparse ? 0.9 : 0.3;
      context.fillRect(left - 0.6, top, 1.2, length);
      if (this.residuals !== "squares") continue;
      // A square lies to the right of its residual if it fits there.
      const side = left + Math.abs(length) > rightEdge ? -1 : 1;
      context.globalAlpha = isSparse ? 0.2 : 0.025;
      context.fillRect(left, top, side * Math.abs(length), length);
    }
  }

  /**
   * @override
   * @param {Pointer} pointer
   */
  tipAt(pointer) {
    if (!this.scene) return "";
    const { x, y, terms, rowLabels } = this.scene;
    return this.describeNearest(pointer, x ?? this.predict(terms), y, rowLabels);
  }
}
