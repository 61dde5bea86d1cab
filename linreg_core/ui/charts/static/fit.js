// The data and the model: a curve through the points, or predicted against actual.
import { Chart } from "./chart.js";
import { dot } from "./dom.js";

const AT_ONCE = { transition: { duration: 0 }, frame: { duration: 0, redraw: false }, mode: "immediate" };

export class FitChart extends Chart {
  constructor(parent) {
    super(parent, "fit");
    this.residuals = "none";
  }

  update(scene, parameters, layout = {}) {
    Object.assign(this, { scene, parameters });
    this.begin(scene.key, scene.xAxis, scene.yAxis);
    const legend =
      scene.trainCount < scene.y.length
        ? [
            ["training", "points", "points"],
            ["held out", "test", "square"],
          ]
        : [];
    const traces = [];
    const add = (label, x, y, role, dash, width = 2) => {
      traces.push(this.line(x, y, role, { dash, width }, { name: label }));
      legend.push([label, role, dash]);
    };
    if (!scene.x) add("perfect", scene.yAxis.range, scene.yAxis.range, "ink", "dash");
    if (scene.truth) add("true", scene.grid, scene.truth, "truth", "dot");
    if (scene.earlier) add("before", scene.grid, scene.earlier, "faint", "solid");
    if (scene.x && parameters) add("model", scene.grid, this.curve(), "model", "solid", 3.5);
    this.modelTrace = traces.length - 1;
    if (scene.exact) add("least squares", scene.grid, scene.exact, "ink", "dash", 1.5);
    const description = `${scene.y.length} points of ${scene.yAxis.title} against ${scene.xAxis.title}, with the model`;
    this.label(scene.x ? "Fit" : "Predicted and actual", legend, description, scene.note);
    this.draw(traces, layout);
  }

  curve() {
    // A diverging curve must stay within what SVG can draw.
    const [low, high] = this.scene.yAxis.range;
    const reach = 1e5 * (high - low);
    const heights = this.scene.gridTerms.map((terms) => dot(terms, this.parameters));
    const shrink = Math.max(1, ...heights.map((y) => Math.abs(y - low) / reach));
    return heights.map((y) => low + (y - low) / shrink);
  }

  show(parameters) {
    this.parameters = parameters;
    if (this.scene.x) {
      const frame = { data: [{ y: this.values("yaxis", this.curve()) }], traces: [this.modelTrace] };
      Plotly.animate(this.plot, frame, AT_ONCE).catch(() => {}); // rejected when a newer frame replaces it
    }
    this.repaintMoving();
  }

  predictions() {
    return this.scene.terms.map((terms) => dot(terms, this.parameters));
  }

  paintStill(context) {
    if (this.scene.x) this.paintPoints(context, this.scene.x);
  }

  paintMoving(context) {
    const { x } = this.scene;
    if (this.parameters && (!x || this.residuals !== "none")) {
      const predicted = this.predictions();
      if (this.residuals !== "none") this.paintResiduals(context, x ?? predicted, predicted);
      if (!x) this.paintPoints(context, predicted);
    }
    this.overlay?.(context);
  }

  paintPoints(context, x) {
    const { y, trainCount } = this.scene;
    this.paintDots(context, x, y, 0, trainCount, "points");
    this.paintDots(context, x, y, trainCount, y.length, "test");
  }

  paintResiduals(context, x, predicted) {
    const { y, trainCount } = this.scene;
    const stride = Math.ceil(trainCount / 600); // more would be one solid blot
    const few = trainCount < 60;
    context.fillStyle = this.color("model");
    for (let at = 0; at < trainCount; at += stride) {
      const [left, top] = [this.toX(x[at]), this.toY(y[at])];
      const length = this.toY(predicted[at]) - top;
      context.globalAlpha = few ? 0.9 : 0.3;
      context.fillRect(left - 0.6, top, 1.2, length);
      context.globalAlpha = few ? 0.2 : 0.025;
      const side = left + Math.abs(length) > this.area[0] + this.area[2] ? -1 : 1;
      if (this.residuals === "squares") context.fillRect(left, top, side * Math.abs(length), length);
    }
  }

  tipAt(pointer) {
    return this.describeNearest(pointer, this.scene.x ?? this.predictions(), this.scene.y, this.scene.rowLabels);
  }
}
