// The data and the moving model: a curve for each group of points, or predicted against actual.
import { dot, interpolate } from "../math/vectors.js";
import { plotlyValues } from "./axes.js";
import { TRAINING, paintCloud } from "./cloud.js";
import { StillChart } from "./still.js";
/** @import { Cloud, Curve, Residuals, Scene, Vector } from "../bridge/payloads.js" */
/** @import { Animation, Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

/** @type {Animation} */
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
const MAX_RESIDUALS = 600; // more would be one solid blot

export class FitChart extends StillChart {
  /** @type {Scene | undefined} */
  scene;
  /** @type {Vector | undefined} */
  parameters;
  /** @type {Residuals} */
  residuals = "none";
  /** @type {Scene | undefined} The scene in which a row was clicked. Its axes stay, and so the point does too. */
  pinned;
  /** @type {(() => void) | undefined} Called after each paint, so that elements over the chart can follow it. */
  onPaint;

  /** @param {HTMLElement} parent */
  constructor(parent) {
    super(parent, "fit");
  }

  /**
   * @param {Scene} scene
   * @param {Vector} parameters
   * @param {boolean} mayPin
   */
  load(scene, parameters, mayPin) {
    if (!mayPin || scene.key !== this.pinned?.key) this.pinned = undefined;
    const { xAxis, yAxis } = this.pinned ?? scene;
    this.scene = { ...scene, xAxis, yAxis };
    this.parameters = parameters;
    this.update(this.scene);
  }

  /**
   * @override
   * @returns {[Trace[], LegendEntry[]]}
   */
  leadingTraces() {
    const curves = this.scene?.curves ?? [];
    const traces = curves.map((curve) =>
      this.line(curve.grid, this.heights(curve), curve.role, { width: 3.5 }, { name: "model" }),
    );
    return [traces, curves[0]?.role === "model" ? [["model", "model", "solid"]] : []];
  }

  /**
   * A diverging line is shrunk, and a curve cut off, to a size that SVG can draw.
   * @param {Curve} curve
   */
  heights({ terms }) {
    const [low, high] = this.axes.yaxis.range;
    const reach = 1e5 * (high - low);
    const heights = this.predict(terms);
    if (heights.length > 2) return heights.map((y) => Math.max(low - reach, Math.min(low + reach, y)));
    const shrink = Math.max(1, ...heights.map((y) => Math.abs(y - low) / reach));
    return heights.map((y) => low + (y - low) / shrink);
  }

  /**
   * In the units of the y axis.
   * @param {Vector[]} termsByPoint
   */
  predict(termsByPoint) {
    const { parameters } = this;
    const wayBack = this.scene?.wayBack;
    const written = parameters ? termsByPoint.map((terms) => dot(terms, parameters)) : [];
    return wayBack ? written.map((value) => interpolate(wayBack[0], wayBack[1], value)) : written;
  }

  /** @param {Vector} parameters */
  show(parameters) {
    this.parameters = parameters;
    const curves = this.scene?.curves ?? [];
    if (curves.length) {
      const data = curves.map((curve) => ({ y: plotlyValues(this.axes.yaxis, this.heights(curve)) }));
      // It is rejected when a newer frame replaces it.
      Plotly.animate(this.plot, { data, traces: [...curves.keys()] }, AT_ONCE).catch(() => {});
    }
    this.repaintMoving();
  }

  /**
   * Without a column to draw against, the points run across by their prediction, and so they move.
   * @override
   */
  places() {
    return this.scene?.cloud.x ?? this.predict(this.scene?.terms ?? []);
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintMoving(context) {
    const { scene } = this;
    const hasResiduals = this.residuals !== "none";
    if (scene && (!scene.cloud.x || hasResiduals)) {
      const predicted = this.predict(scene.terms);
      if (hasResiduals) this.paintResiduals(context, scene.cloud, predicted);
      if (!scene.cloud.x) paintCloud(context, this, scene.cloud, predicted);
    }
    this.onPaint?.();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Cloud} cloud
   * @param {number[]} predicted
   */
  paintResiduals(context, { x, y, parts }, predicted) {
    const training = [...predicted.keys()].filter((at) => parts[at] === TRAINING);
    const stride = Math.ceil(training.length / MAX_RESIDUALS);
    const isSparse = training.length < 60;
    const rightEdge = this.area.left + this.area.width;
    context.fillStyle = this.color("model");
    for (const at of training.filter((_, rank) => rank % stride === 0)) {
      const [left, top] = [this.toX((x ?? predicted)[at]), this.toY(y[at])];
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
  toggleRow(pointer) {
    const isRow = super.toggleRow(pointer);
    if (isRow) this.pinned = this.scene;
    return isRow;
  }
}
