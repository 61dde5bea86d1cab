// The objective's contours, the best fit and each run's path so far.
import { between } from "../math/vectors.js";
import { element, setChoices } from "../platform/elements.js";
import { equationText } from "../text/equation.js";
import { numberText } from "../text/numbers.js";
import { Chart } from "./chart.js";
import { trackDash, trackRole } from "./legend.js";
/** @import { Landscape, PlayerPayload, Point, Preview, Track, Writing } from "../bridge/payloads.js" */
/** @import { Trace } from "../platform/plotly.js" */
/** @import { Pointer } from "./chart.js" */
/** @import { LegendEntry } from "./legend.js" */

// A path that keeps bouncing only paints over itself, and would take longer with every frame. So once the paths
// have this many corners between them, only their newest frames are added.
const MAX_CORNERS = 1500;
const NEWEST_FRAMES = 30;

export class LandscapeChart extends Chart {
  pickers = { across: element("select"), up: element("select") };
  chooser = element("div", { className: "lab-axes" }, "→", this.pickers.across, "↑", this.pickers.up);
  /** @type {Landscape | undefined} */
  landscape;
  /** @type {Writing | undefined} */
  writing;
  /** @type {Pick<Track, "path">[]} */
  tracks = [];
  position = 0;

  /**
   * @param {HTMLElement} parent
   * @param {object} listeners
   * @param {(point: Point) => void} listeners.onClick
   * @param {(axes: { across: number, up: number }) => void} listeners.onAxes
   */
  constructor(parent, { onClick, onAxes }) {
    super(parent, "landscape");
    const { across, up } = this.pickers;
    for (const picker of [across, up]) {
      picker.onchange = () => onAxes({ across: Number(across.value), up: Number(up.value) });
    }
    this.root.append(this.chooser);
    this.onClick(({ x, y }) => onClick([x, y]));
  }

  /**
   * @param {PlayerPayload} payload
   * @param {Landscape} landscape
   * @param {boolean} hidesAnswer
   */
  update(payload, landscape, hidesAnswer) {
    this.landscape = landscape;
    this.tracks = payload.tracks;
    this.writing = payload.writing;
    const { axes, names, ranges, curves, creases, best, aspect } = landscape;
    const hasContours = axes.length > 1;
    this.begin(
      `${payload.dataKey} ${landscape.key}`,
      { title: names[axes[0]], range: ranges[0] },
      { title: hasContours ? names[axes[1]] : payload.model?.objective ? "objective" : "loss", range: ranges[1] },
    );
    /** @type {Trace} */
    const fill = hasContours ? { fill: "toself", fillcolor: this.color("basin") } : {};
    const traces = curves.map((curve) => {
      const [x, y] = [curve.map((point) => point[0]), curve.map((point) => point[1])];
      return this.line(x, y, "contour", { width: hasContours ? 1 : 2.5 }, fill);
    });
    for (const [from, to] of creases) traces.push(this.line([from[0], to[0]], [from[1], to[1]], "faint", { width: 1 }));
    /** @type {Trace} */
    const star = { mode: "markers", marker: { symbol: "star", size: 17, color: this.color("ink") } };
    traces.push(this.line([best[0]], [best[1]], "ink", {}, star));

    const hasTools = !payload.view.hidden.includes("tools");
    const isSlice = names.length > 2;
    const caveat = isSlice ? "A slice through the best fit." : "";
    const what = payload.explains ? "Every line, shaded by its loss." : "";
    const hint = hasTools ? `${what} Click to start there.` : what;
    const place = axes.map((axis, at) => `${names[axis]} ${numberText(best[at])}`).join(" and ");
    /** @type {LegendEntry[]} */
    const legend = [["best fit", "ink", "star"]];
    if (creases.length) legend.push(["crease", "faint", "solid"]);
    if (hidesAnswer) this.label("Landscape", [], "Your line as a point", "", "The contours show with the best fit.");
    else this.label("Landscape", legend, `Loss landscape. The best fit has ${place}.`, caveat, hint);
    this.chooser.hidden = !isSlice || !hasTools;
    this.updatePickers(payload, landscape);
    this.draw(hidesAnswer ? [] : traces, hasContours ? { yaxis: { scaleanchor: "x", scaleratio: aspect } } : {});
  }

  /**
   * @param {PlayerPayload} payload
   * @param {Landscape} landscape
   */
  updatePickers({ viewControls }, { axes, names }) {
    for (const [at, direction] of /** @type {const} */ (["across", "up"]).entries()) {
      const picker = this.pickers[direction];
      picker.ariaLabel = viewControls[direction].label;
      picker.title = viewControls[direction].help;
      setChoices(
        picker,
        names.map((name, position) => [String(position), name]),
      );
      picker.value = String(axes[at]);
    }
  }

  /** @param {number} position */
  show(position) {
    this.position = position;
    this.repaintMoving();
  }

  /** @param {Preview} preview */
  showPreview(preview) {
    this.tracks = [preview];
    this.show(preview.path.length - 1);
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintMoving(context) {
    context.globalAlpha = 1;
    this.tracks.forEach(({ path }, at) => {
      const role = trackRole(this.tracks, at);
      const reached = Math.min(Math.floor(this.position), path.length - 1);
      const head = between(path, this.position);
      context.strokeStyle = this.color(role);
      context.fillStyle = this.color(role);
      context.lineWidth = 2;
      context.lineJoin = "bevel";
      context.setLineDash(trackDash(at) === "dot" && reached < 300 ? [3, 3] : []);
      context.beginPath();
      let [lastLeft, lastTop, corners] = [Infinity, Infinity, 0];
      for (let frame = 0; frame <= reached; frame++) {
        const [left, top] = [this.toX(path[frame][0]), this.toY(path[frame][1])];
        const distance = Math.abs(left - lastLeft) + Math.abs(top - lastTop);
        const isSurplus = corners > MAX_CORNERS / this.tracks.length && frame < reached - NEWEST_FRAMES;
        if (distance < 1.5 || isSurplus) continue;
        context.lineTo(left, top);
        if (distance > 7) context.fillRect(left - 2.5, top - 2.5, 5, 5);
        lastLeft = left;
        lastTop = top;
        corners++;
      }
      context.lineTo(this.toX(head[0]), this.toY(head[1]));
      context.stroke();
      context.setLineDash([]);
      this.paintMarker(context, head[0], head[1], role);
    });
  }

  /**
   * The equation under the pointer. Its numbers change in step with each axis.
   * @override
   * @param {Pointer} pointer
   */
  tipAt({ x, y }) {
    if (!this.landscape || !this.writing) return "";
    const { equations, best } = this.landscape;
    const [atBest, ...changes] = equations;
    const away = [x - best[0], y - best[1]];
    const numbers = atBest.map((value, at) => changes.reduce((sum, each, axis) => sum + away[axis] * each[at], value));
    return equationText(this.writing, numbers, 6);
  }
}
