// The data and the moving model: a curve for each group of points, or predicted against actual.
import { dot, interpolate } from "../math/vectors.js";
import { plotlyValues } from "./axes.js";
import { TRAINING, paintCloud } from "./cloud.js";
import { trackDash, trackRole } from "./legend.js";
import { StillChart } from "./still.js";
/** @import { Cloud, Curve, Marks, Residuals, Scene, Vector } from "../bridge/payloads.js" */
/** @import { Animation, Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

/** @type {Animation} */
const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };
const BAR_PIXELS = 16; // the widths of a kinked loss's bars, above and below the line, add up to this
const [MAX_RESIDUALS, MAX_AREAS] = [600, 12]; // more would be one solid blot
const SWINGS_SHOWN = 14;

export class FitChart extends StillChart {
  /** @type {Scene | undefined} */
  scene;
  /** @type {Vector[]} The parameters of each run. */
  runs = [];
  /** @type {Marks} */
  marks = { bend: null, above: 0.5 };
  /** @type {Vector | undefined} The labels of the rows in the batch that is being stepped on. */
  batch;
  /** @type {Vector[]} The parameters of a diverging run's first epochs, whose lines show it swinging ever wider. */
  swings = [];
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
   * @param {Vector[]} runs
   * @param {boolean} mayPin
   * @param {string} explanation
   */
  load(scene, runs, mayPin, explanation) {
    if (!mayPin || scene.key !== this.pinned?.key) this.pinned = undefined;
    const { xAxis, yAxis } = this.pinned ?? scene;
    this.scene = { ...scene, xAxis, yAxis };
    this.runs = runs;
    this.swings = [];
    const [areas, rows] = [
      this.residuals === "squares" ? this.sampled(MAX_AREAS).length : 0,
      this.sampled(Infinity).length,
    ];
    const shown = areas && areas < rows ? `${areas} of ${rows} are drawn as areas. ` : "";
    this.update({ ...this.scene, note: `${shown}${scene.note}` }, {}, explanation);
  }

  /**
   * The positions of at most `most` training points.
   * @param {number} most
   */
  sampled(most) {
    const training = Array.from(this.scene?.cloud.parts ?? []).flatMap((part, at) => (part === TRAINING ? [at] : []));
    const stride = training.length > 2 * MAX_AREAS ? Math.max(1, Math.ceil(training.length / most)) : 1;
    return training.filter((_, rank) => rank % stride === 0);
  }

  /**
   * @override
   * @returns {[Trace[], LegendEntry[]]}
   */
  leadingTraces() {
    const curves = this.scene?.curves ?? [];
    const traces = this.runs.flatMap((parameters, run) =>
      curves.map((curve) => {
        const [role, style] = [this.roleOf(run) ?? curve.role, { width: 3.5, dash: trackDash(run) }];
        return this.line(curve.grid, this.heights(curve, parameters), role, style, { name: "model" });
      }),
    );
    return [traces, curves[0]?.role === "model" && !this.roleOf(0) ? [["model", "model", "solid"]] : []];
  }

  /**
   * Only in a race is a colour a run's.
   * @param {number} run
   */
  roleOf(run) {
    return this.runs.length > 1 ? trackRole(this.runs, run) : undefined;
  }

  /**
   * A diverging line is shrunk, and a curve cut off, to a size that SVG can draw.
   * @param {Curve} curve
   * @param {Vector} parameters
   */
  heights({ terms }, parameters) {
    const [low, high] = this.axes.yaxis.range;
    const reach = 1e5 * (high - low);
    const heights = this.predict(terms, parameters);
    if (heights.length > 2) return heights.map((y) => Math.max(low - reach, Math.min(low + reach, y)));
    const shrink = Math.max(1, ...heights.map((y) => Math.abs(y - low) / reach));
    return heights.map((y) => low + (y - low) / shrink);
  }

  /**
   * In the units of the y axis.
   * @param {Vector[]} termsByPoint
   */
  predict(termsByPoint, parameters = this.runs[0]) {
    const wayBack = this.scene?.wayBack;
    const written = termsByPoint.map((terms) => dot(terms, parameters));
    return wayBack ? written.map((value) => interpolate(wayBack[0], wayBack[1], value)) : written;
  }

  /** @param {Vector[]} runs */
  show(runs) {
    this.runs = runs;
    const curves = this.scene?.curves ?? [];
    if (curves.length) {
      const lines = runs.flatMap((parameters) => curves.map((curve) => this.heights(curve, parameters)));
      const data = lines.map((heights) => ({ y: plotlyValues(this.axes.yaxis, heights) }));
      // It is rejected when a newer frame replaces it.
      Plotly.animate(this.plot, { data, traces: [...data.keys()] }, AT_ONCE).catch(() => {});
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
    if (!scene) return;
    const { cloud, terms } = scene;
    if (this.residuals !== "none") this.paintResiduals(context, cloud, this.predict(terms));
    for (const [run, parameters] of cloud.x ? [] : this.runs.entries()) {
      paintCloud(context, this, cloud, this.predict(terms, parameters), this.roleOf(run));
    }
    for (const parameters of this.swings.slice(0, SWINGS_SHOWN)) {
      for (const curve of scene.curves)
        this.paintLine(context, curve.grid, this.heights(curve, parameters), "model", 2, 0.45);
    }
    if (this.batch) this.paintBatch(context, cloud, this.batch);
    if (!this.isTwin) this.onPaint?.();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Cloud} cloud
   * @param {number[]} predicted
   */
  paintResiduals(context, { x, y }, predicted) {
    /** @param {number} at */
    const residual = (at) => [
      this.toX((x ?? predicted)[at]),
      this.toY(y[at]),
      this.toY(predicted[at]) - this.toY(y[at]),
    ];
    const [lines, hasAreas] = [this.sampled(MAX_RESIDUALS), this.residuals === "squares"];
    const color = this.color("model");
    Object.assign(context, { fillStyle: color, strokeStyle: color, lineWidth: 1 });
    context.globalAlpha = lines.length < 60 ? 0.9 : hasAreas ? 0.12 : 0.3;
    for (const [left, top, length] of lines.map(residual)) context.fillRect(left - 0.6, top, 1.2, length);
    for (const at of hasAreas ? this.sampled(MAX_AREAS) : []) {
      const [[left, top, length], size] = [residual(at), this.markWidth(y[at], predicted[at])];
      const width = left + size > this.area.left + this.area.width ? -size : size; // to the right, if it fits there
      context.globalAlpha = 0.13;
      context.fillRect(left, top, width, length);
      context.globalAlpha = 0.8;
      context.strokeRect(left, top, width, length);
    }
  }

  /**
   * In pixels. It follows the loss's slope, so a square stops widening where the loss turns straight.
   * @param {number} y
   * @param {number} predicted
   */
  markWidth(y, predicted) {
    const { bend, above } = this.marks;
    if (bend === 0) return BAR_PIXELS * (y > predicted ? above : 1 - above);
    const wayBack = this.scene?.wayBack;
    const table = wayBack && (wayBack[1][0] < wayBack[1][1] ? wayBack : wayBack.map((row) => row.slice().reverse()));
    /** @param {number} value */
    const written = (value) => (table ? interpolate(table[1], table[0], value) : value);
    const share = bend ? Math.min(1, bend / Math.abs(written(y) - written(predicted))) : 1;
    return share * Math.abs(this.toY(predicted) - this.toY(y));
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Cloud} cloud
   * @param {Vector} batch
   */
  paintBatch(context, { y, rowLabels }, batch) {
    const [x, lit] = [this.places(), new Set(batch)];
    rowLabels?.forEach((row, at) => lit.has(row) && this.paintMarker(context, x[at], y[at], "ink"));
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
