// A Plotly chart with a canvas under it for still marks and one over it for moving ones.
// Thousands of SVG points would be painted again on every frame; a canvas is not.
import { figureOf } from "../figure/plot.js";
import { saveButtons } from "../figure/saving.js";
import { element, setText } from "../platform/elements.js";
import { endFrame, measure } from "../platform/internals.js";
import { FAR_PIXELS, fromCanvas, plotlyAxis, plotlyValues, toCanvas } from "./axes.js";
import { legendItem } from "./legend.js";
/** @import { Axis } from "../bridge/payloads.js" */
/** @import { Layout, LayoutAxis, LineStyle, PlotElement, Trace } from "../platform/plotly.js" */
/** @import { LegendEntry } from "./legend.js" */

/**
 * Where the pointer is: `left` and `top` in pixels, `x` and `y` on the axes. It touches what is within `reach` pixels.
 * @typedef {{ left: number, top: number, x: number, y: number, inside: boolean, reach: number }} Pointer
 */

const CLICK_PIXELS = 4; // a press that moves further is a zoom
const AXIS_NAMES = /** @type {const} */ (["xaxis", "yaxis"]);
const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  typesetMath: false,
  doubleClick: false,
};
/** @type {Axis} */
const BLANK_AXIS = { title: "", range: [0, 1] };
/** @type {(value: number) => number} */
const UNMEASURED = () => NaN;

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("This browser cannot draw on a canvas.");
  return context;
}

/** A subclass calls `begin`, `label` and `draw`, and may define `paintStill`, `paintMoving` and `tipAt`. */
export class Chart {
  title = element("strong");
  legend = element("span", { className: "lab-legend" });
  still = element("canvas", { "aria-hidden": "true" });
  /** @type {PlotElement} */
  plot = element("div", { className: "lab-plot", role: "img" });
  moving = element("canvas", { "aria-hidden": "true" });
  tip = element("div", { className: "lab-tip", hidden: true });
  unzoom = element("button", { className: "lab-unzoom", hidden: true, onclick: () => this.resetZoom() }, "Reset zoom");
  stage = element("div", { className: "lab-stage" }, this.still, this.plot, this.moving, this.tip, this.unzoom);
  note = element("div", { className: "lab-note" });
  caveat = "";
  save = saveButtons(
    () => this.root.dataset.chart ?? "chart",
    () => figureOf(this),
  );
  /** @type {HTMLElement} */
  root = element("figure", {}, element("figcaption", {}, this.title, this.legend), this.stage, this.note, this.save);
  observer = new ResizeObserver(() => this.resize());

  /** @type {Record<string, string>} Colours already looked up, by theme and role. */
  colors = {};
  axes = { xaxis: BLANK_AXIS, yaxis: BLANK_AXIS };
  /** @type {{ xaxis?: LayoutAxis["range"], yaxis?: LayoutAxis["range"] }} */
  zoom = {};
  zoomKey = "";
  /** A twin paints, and leaves the page alone. See `twinOn`. */
  isTwin = false;
  /** @type {{ traces: Trace[], extra: Layout, signature: string } | undefined} What Plotly last drew. */
  drawn;

  // The plotting area in pixels, and the maps between values and pixels. Each `repaint` measures them again.
  area = { left: 0, top: 0, width: 0, height: 0 };
  toX = UNMEASURED;
  toY = UNMEASURED;
  fromX = UNMEASURED;
  fromY = UNMEASURED;

  /**
   * @param {HTMLElement} parent
   * @param {string} name
   */
  constructor(parent, name) {
    this.root.dataset.chart = name;
    parent.append(this.root);
    this.stage.onpointermove = (event) => this.showTip(event);
    this.stage.onpointerup = (event) => this.showTip(event);
    this.stage.onpointerleave = () => {
      this.tip.hidden = true;
    };
    this.observer.observe(this.stage);
  }

  /** @param {string} role */
  color(role) {
    const name = `${this.root.closest(".lab")?.getAttribute("data-theme")} ${role}`;
    this.colors[name] ??= getComputedStyle(this.root).getPropertyValue(`--${role}`).trim();
    return this.colors[name];
  }

  /**
   * Call before building traces.
   * @param {string} zoomKey The visitor's zoom lasts until this changes.
   * @param {Axis} xaxis
   * @param {Axis} yaxis
   */
  begin(zoomKey, xaxis, yaxis) {
    if (zoomKey !== this.zoomKey) this.zoom = {};
    this.zoomKey = zoomKey;
    this.axes = { xaxis, yaxis };
  }

  /**
   * @param {ArrayLike<number>} x
   * @param {ArrayLike<number>} y
   * @param {string} role
   * @param {LineStyle} style
   * @param {Trace} more
   * @returns {Trace}
   */
  line(x, y, role, style = {}, more = {}) {
    return {
      x: plotlyValues(this.axes.xaxis, x),
      y: plotlyValues(this.axes.yaxis, y),
      mode: "lines",
      hoverinfo: "skip",
      line: { color: this.color(role), width: 2, ...style },
      ...more,
    };
  }

  /**
   * @param {string} title
   * @param {LegendEntry[]} legend
   * @param {string} description For a screen reader.
   * @param {string} caveat What a reader must know, and so a saved figure says too.
   * @param {string} hint Shown if there is no caveat.
   */
  label(title, legend, description, caveat = "", hint = "") {
    setText(this.title, title);
    setText(this.note, caveat || hint);
    this.caveat = caveat;
    this.plot.setAttribute("aria-label", description);
    this.legend.replaceChildren(...legend.map(legendItem));
  }

  /**
   * @param {Trace[]} traces
   * @param {Layout} extra Overrides the usual layout.
   */
  draw(traces, extra = {}) {
    const layout = this.layout(extra);
    this.offerUnzoom();
    // Plotly needs 20 to 40 ms for a chart, and a new run leaves many charts as they were, so those are skipped.
    const signature = JSON.stringify([traces, layout], (_, /** @type {unknown} */ value) =>
      value instanceof Float64Array ? value.join() : value,
    );
    if (signature !== this.drawn?.signature) {
      const isFirst = !this.drawn;
      this.drawn = { traces, extra, signature };
      endFrame(this.plot);
      Plotly.react(this.plot, traces, layout, CONFIG);
      if (isFirst) this.listenToPlotly();
    }
    this.repaint();
  }

  /**
   * @param {Layout} extra
   * @returns {Layout}
   */
  layout(extra) {
    const font = { family: getComputedStyle(this.root).fontFamily, size: 14, color: this.color("ink") };
    return {
      width: Math.max(this.stage.clientWidth, 100),
      height: Math.max(this.stage.clientHeight, 100),
      margin: { l: 58, r: 10, t: 6, b: 44 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      showlegend: false,
      hovermode: false,
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom", // a finger should scroll the page
      font,
      ...extra,
      xaxis: { ...plotlyAxis(this.axes.xaxis, this.zoom.xaxis, this.color("grid")), ...extra.xaxis },
      yaxis: { ...plotlyAxis(this.axes.yaxis, this.zoom.yaxis, this.color("grid")), ...extra.yaxis },
    };
  }

  listenToPlotly() {
    this.plot.on?.("plotly_relayout", (change) => this.keepZoom(Object.keys(change)));
    this.plot.on?.("plotly_afterplot", () => this.repaint());
    this.plot.on?.("plotly_doubleclick", () => this.resetZoom());
  }

  /** @param {string[]} changed Paths in the layout, such as "xaxis.range[0]". */
  keepZoom(changed) {
    for (const name of AXIS_NAMES) {
      const range = this.plot.layout?.[name]?.range;
      if (range && changed.some((path) => path.startsWith(`${name}.range`))) this.zoom[name] = [...range];
    }
    const hasOwnTicks = this.axes.xaxis.time || this.axes.yaxis.time; // Plotly does not choose these again
    if (this.drawn && hasOwnTicks) this.draw(this.drawn.traces, this.drawn.extra);
    this.offerUnzoom();
  }

  offerUnzoom() {
    this.unzoom.hidden = !this.zoom.xaxis && !this.zoom.yaxis;
  }

  resetZoom() {
    if (!this.drawn) return;
    this.zoom = {};
    this.drawn.signature = ""; // the zoom happened inside Plotly, so an equal layout must still be drawn
    this.draw(this.drawn.traces, this.drawn.extra);
  }

  resize() {
    const { width, height } = this.plot.layout ?? {};
    const hasChanged = width !== this.stage.clientWidth || height !== this.stage.clientHeight;
    if (this.drawn && this.stage.clientWidth && hasChanged) this.draw(this.drawn.traces, this.drawn.extra);
  }

  /**
   * This chart as it stands, drawn in other elements and so in their colours and size.
   * @param {HTMLElement} root
   * @param {HTMLDivElement} stage
   * @param {PlotElement} plot
   * @returns {Chart}
   */
  twinOn(root, stage, plot) {
    /** @type {Chart} */
    const twin = Object.assign(Object.create(this), { root, stage, plot, colors: {}, isTwin: true });
    const roles = Object.keys(this.colors).map((name) => name.split(" ")[1]);
    const recolored = new Map(roles.map((role) => [this.color(role), twin.color(role)]));
    const text = JSON.stringify(this.plot.data, (_, /** @type {unknown} */ value) =>
      value instanceof Float64Array ? Array.from(value) : (recolored.get(String(value)) ?? value),
    );
    Plotly.react(plot, JSON.parse(text), twin.layout(this.drawn?.extra ?? {}), CONFIG);
    twin.measure();
    return twin;
  }

  measure() {
    const { width, height, across, up } = measure(this.plot);
    this.area = { left: across.start, top: up.start, width: across.length, height: up.length };
    this.toX = toCanvas(this.axes.xaxis, across);
    this.toY = toCanvas(this.axes.yaxis, up);
    this.fromX = fromCanvas(this.axes.xaxis, across);
    this.fromY = fromCanvas(this.axes.yaxis, up);
    return { width, height };
  }

  /** Lines both canvases up with Plotly's axes, and paints them. */
  repaint() {
    const [{ width, height }, { area }] = [this.measure(), this];
    // On paper the stage has another size, and Plotly's drawing and the canvases must all scale to it alike.
    this.stage.style.setProperty("--shape", `${width} / ${height}`);
    for (const svg of this.plot.querySelectorAll("svg")) svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    for (const canvas of [this.still, this.moving]) {
      // Setting the size also clears the canvas, with its scale and clip.
      canvas.width = width * devicePixelRatio;
      canvas.height = height * devicePixelRatio;
      const context = contextOf(canvas);
      context.scale(devicePixelRatio, devicePixelRatio);
      context.rect(area.left, area.top, area.width, area.height);
      context.clip();
    }
    this.paintStill(contextOf(this.still));
    this.repaintMoving();
  }

  repaintMoving() {
    const context = contextOf(this.moving);
    context.clearRect(0, 0, FAR_PIXELS, FAR_PIXELS);
    this.paintMoving(context);
  }

  /** @param {CanvasRenderingContext2D} _context */
  paintStill(_context) {}

  /** @param {CanvasRenderingContext2D} _context */
  paintMoving(_context) {}

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {ArrayLike<number>} x
   * @param {ArrayLike<number>} y
   * @param {string} role
   * @param {number} width
   */
  paintLine(context, x, y, role, width, opacity = 1) {
    Object.assign(context, {
      strokeStyle: this.color(role),
      lineWidth: width,
      lineJoin: "bevel",
      globalAlpha: opacity,
    });
    context.beginPath();
    for (let at = 0; at < x.length; at++) context.lineTo(this.toX(x[at]), this.toY(y[at]));
    context.stroke();
  }

  /**
   * A marker with a rim, which stands out on any background.
   * @param {CanvasRenderingContext2D} context
   * @param {number} x
   * @param {number} y
   * @param {string} role
   */
  paintMarker(context, x, y, role) {
    context.beginPath();
    context.arc(this.toX(x), this.toY(y), 5.5, 0, 2 * Math.PI);
    context.globalAlpha = 1;
    context.fillStyle = this.color(role);
    context.strokeStyle = this.color("paper");
    context.lineWidth = 1.5;
    context.fill();
    context.stroke();
  }

  /**
   * @param {PointerEvent} event
   * @returns {Pointer}
   */
  pointer(event) {
    const { area } = this;
    const box = this.stage.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const inside =
      left >= area.left && left <= area.left + area.width && top >= area.top && top <= area.top + area.height;
    const reach = event.pointerType === "touch" ? 22 : 10;
    return { left, top, inside, reach, x: this.fromX(left), y: this.fromY(top) };
  }

  /** @param {(pointer: Pointer) => unknown} listener Hears each click or tap inside the axes, but no zoom. */
  onClick(listener) {
    this.stage.addEventListener("pointerdown", (press) => {
      const pointer = this.pointer(press);
      const isOnButton = press.target instanceof Element && press.target.closest("button");
      if (!pointer.inside || press.button !== 0 || isOnButton) return;
      const ended = new AbortController();
      /** @param {PointerEvent} release */
      const onEnd = (release) => {
        ended.abort();
        const distance = Math.hypot(release.clientX - press.clientX, release.clientY - press.clientY);
        if (release.type === "pointerup" && distance < CLICK_PIXELS) listener(pointer);
      };
      // Plotly lays a cover over the page while the mouse is down, so the release is heard on the window.
      addEventListener("pointerup", onEnd, { signal: ended.signal });
      addEventListener("pointercancel", onEnd, { signal: ended.signal }); // a finger that went on to scroll
    });
  }

  /**
   * The text to show beside the pointer, or "".
   * @param {Pointer} _pointer
   */
  tipAt(_pointer) {
    return "";
  }

  /** @param {PointerEvent} event */
  showTip(event) {
    if (!this.drawn) return;
    const pointer = this.pointer(event);
    const isOnButton = event.target instanceof Element && event.target.closest("button");
    const text = pointer.inside && !event.buttons && !isOnButton ? this.tipAt(pointer) : "";
    this.tip.hidden = !text;
    if (!text) return;
    setText(this.tip, text);
    const { offsetWidth, offsetHeight } = this.tip;
    const left = Math.max(0, Math.min(pointer.left - offsetWidth / 2, this.stage.clientWidth - offsetWidth));
    this.tip.style.translate = `${left}px ${pointer.top - offsetHeight - 12}px`;
  }

  destroy() {
    this.observer.disconnect();
    Plotly.purge(this.plot);
    this.root.remove();
  }
}
