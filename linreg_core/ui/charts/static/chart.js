// A Plotly chart with a canvas under it for still marks and one over it for moving ones.
// Thousands of SVG points would be painted again on every frame; a canvas is not.
import { element, numberText, plotlyText, setText } from "./dom.js";

const DAY = 86_400_000;
const FAR = 1e5; // pixels; a canvas stalls on coordinates far beyond this
const CONFIG = {
  displayModeBar: false,
  showSendToCloud: false,
  showTips: false,
  typesetMath: false,
  doubleClick: false,
};
const isoDate = (days) => new Date(Math.max(-7e5, Math.min(2.9e6, days)) * DAY).toISOString().slice(0, -1);
const onCanvas = (pixels) => Math.max(-FAR, Math.min(FAR, pixels));

/** Plotly's own choice crowds 7, 8 and 9 together. */
function logTicks([low, high]) {
  const decades = high - low;
  return {
    tickformat: ",.7~g",
    minorloglabels: "complete",
    ...(decades > 0.6 && decades < 3.5 ? { dtick: "D2" } : { nticks: 8 }),
  };
}

export class Chart {
  constructor(parent, name) {
    this.title = element("strong");
    this.legend = element("span", { className: "lab-legend" });
    this.unzoom = element(
      "button",
      { className: "lab-unzoom", hidden: true, onclick: () => this.resetZoom() },
      "Reset zoom",
    );
    this.still = element("canvas");
    this.plot = element("div", { className: "lab-plot", role: "img" });
    this.moving = element("canvas");
    this.tip = element("div", { className: "lab-tip", hidden: true });
    this.note = element("div", { className: "lab-note" });
    this.stage = element("div", { className: "lab-stage" }, this.still, this.plot, this.moving, this.tip, this.unzoom);
    this.caption = element("figcaption", {}, this.title, this.legend);
    this.root = parent.appendChild(element("figure", { "data-chart": name }, this.caption, this.stage, this.note));
    Object.assign(this, { zoom: {}, colors: {} });
    this.stage.onpointermove = this.stage.onpointerup = (event) => this.showTip(event);
    this.stage.onpointerleave = () => (this.tip.hidden = true);
    this.observer = new ResizeObserver(() => this.resize());
    this.observer.observe(this.stage);
  }

  color(role) {
    const name = `${this.root.closest(".lab").dataset.theme} ${role}`;
    return (this.colors[name] ??= getComputedStyle(this.root).getPropertyValue(`--${role}`).trim());
  }

  /** Call before building traces. The visitor's zoom lasts while `key` does. */
  begin(key, xAxis, yAxis) {
    if (key !== this.key) this.zoom = {};
    Object.assign(this, { key, axes: { xaxis: xAxis, yaxis: yAxis } });
  }

  values(name, numbers) {
    return this.axes[name].date ? Array.from(numbers, isoDate) : numbers;
  }

  format(name, value) {
    const { date, ticks } = this.axes[name];
    return date ? isoDate(value).slice(0, 10) : (ticks?.[Math.round(value)] ?? numberText(value, 6));
  }

  line(x, y, role, style = {}, more = {}) {
    const points = { x: this.values("xaxis", x), y: this.values("yaxis", y) };
    return {
      ...points,
      mode: "lines",
      hoverinfo: "skip",
      line: { color: this.color(role), width: 2, ...style },
      ...more,
    };
  }

  /** `legend` lists [label, colour role, shape]. */
  label(title, legend, description, note = "") {
    setText(this.title, title);
    setText(this.note, note);
    this.plot.setAttribute("aria-label", description);
    const swatch = (role, shape) => element("i", { className: shape, style: `color: var(--${role})` });
    this.legend.replaceChildren(...legend.map(([text, ...look]) => element("span", {}, swatch(...look), text)));
  }

  draw(traces, extra = {}) {
    const font = { family: getComputedStyle(this.root).fontFamily, size: 14, color: this.color("ink") };
    const layout = {
      width: Math.max(this.stage.clientWidth, 100),
      height: Math.max(this.stage.clientHeight, 100),
      margin: { l: 58, r: 10, t: 6, b: 44 },
      paper_bgcolor: "transparent",
      plot_bgcolor: "transparent",
      showlegend: false,
      hovermode: false,
      hoverlabel: { bgcolor: this.color("paper"), bordercolor: this.color("grid"), font },
      dragmode: matchMedia("(pointer: coarse)").matches ? false : "zoom", // a finger should scroll the page
      font,
      ...extra,
    };
    for (const [name, axis] of Object.entries(this.axes)) {
      layout[name] = {
        title: { text: plotlyText(axis.title), standoff: 6, font: { size: 15 } },
        type: axis.date ? "date" : axis.log ? "log" : "linear",
        range: [...(this.zoom[name] ?? this.values(name, axis.range))],
        gridcolor: this.color("grid"),
        zerolinecolor: this.color("grid"),
        exponentformat: "e",
        minexponent: 7,
        ...(axis.log && logTicks(this.zoom[name] ?? axis.range)),
        automargin: true,
        ...(axis.ticks && { tickvals: [...axis.ticks.keys()], ticktext: axis.ticks.map(plotlyText) }),
        ...extra[name],
      };
    }
    this.unzoom.hidden = !Object.keys(this.zoom).length;
    // Plotly needs 20 to 40 ms for a chart, and a new run often leaves two of the three as they were.
    const signature = JSON.stringify([traces, layout], (_, value) =>
      ArrayBuffer.isView(value) ? value.join() : value,
    );
    if (signature === this.drawn?.signature) return this.repaint();
    this.drawn = { traces, extra, signature };
    const isNew = !this.plot.data;
    Plotly.react(this.plot, traces, layout, CONFIG);
    if (isNew) {
      this.plot.on("plotly_relayout", (change) => this.keepZoom(change));
      this.plot.on("plotly_afterplot", () => this.repaint());
      this.plot.on("plotly_doubleclick", () => this.resetZoom());
    }
    this.repaint();
  }

  keepZoom(change) {
    for (const name of Object.keys(this.axes)) {
      if (Object.keys(change).some((key) => key.startsWith(`${name}.range`)))
        this.zoom[name] = [...this.plot.layout[name].range];
    }
    this.unzoom.hidden = !Object.keys(this.zoom).length;
  }

  resetZoom() {
    this.zoom = {};
    this.drawn.signature = "";
    this.draw(this.drawn.traces, this.drawn.extra);
  }

  resize() {
    const { width, height } = this.plot.layout ?? {};
    const changed = width !== this.stage.clientWidth || height !== this.stage.clientHeight;
    if (this.drawn && this.stage.clientWidth && changed) this.draw(this.drawn.traces, this.drawn.extra);
  }

  repaint() {
    const { xaxis, yaxis, width, height } = this.plot._fullLayout;
    const scale = (axis, { date, log }) => {
      const unit = date ? DAY : 1;
      return [
        (value) => onCanvas(axis._offset + axis._b + axis._m * (log ? Math.log10(value) : value * unit)),
        (pixels) => axis.p2l(pixels - axis._offset) / unit,
      ];
    };
    [this.toX, this.fromX] = scale(xaxis, this.axes.xaxis);
    [this.toY, this.fromY] = scale(yaxis, this.axes.yaxis);
    this.area = [xaxis._offset, yaxis._offset, xaxis._length, yaxis._length];
    for (const canvas of [this.still, this.moving]) {
      Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
      const context = canvas.getContext("2d");
      context.scale(devicePixelRatio, devicePixelRatio);
      context.rect(...this.area);
      context.clip();
    }
    this.paintStill(this.still.getContext("2d"));
    this.repaintMoving();
  }

  repaintMoving() {
    const context = this.moving.getContext("2d");
    context.clearRect(0, 0, FAR, FAR);
    this.paintMoving(context);
  }

  paintStill() {}

  paintMoving() {}

  /** Held-out rows are squares, so that colour is not the only difference. Squares are also quicker in a crowd. */
  paintDots(context, x, y, first, end, role) {
    const isCrowded = y.length > 1200;
    const radius = y.length < 60 ? 5 : isCrowded ? 1.5 : 2.8;
    Object.assign(context, { globalAlpha: y.length < 60 ? 0.9 : 0.55, fillStyle: this.color(role) });
    for (let at = first; at < end; at++) {
      const [left, top] = [this.toX(x[at]), this.toY(y[at])];
      if (isCrowded || role === "test") {
        context.fillRect(left - radius, top - radius, 2 * radius, 2 * radius);
      } else {
        context.beginPath();
        context.arc(left, top, radius, 0, 2 * Math.PI);
        context.fill();
      }
    }
  }

  /** The position of the nearest dot within `reach` pixels of the pointer, or -1. */
  nearest({ left, top }, x, y, reach) {
    let found = -1;
    for (let at = 0; at < y.length; at++) {
      const distance = Math.hypot(this.toX(x[at]) - left, this.toY(y[at]) - top);
      if (distance < reach) [found, reach] = [at, distance];
    }
    return found;
  }

  describeNearest(pointer, x, y, rowLabels) {
    const at = this.nearest(pointer, x, y, 10);
    const value = (name, values) => `${this.axes[name].title}: ${this.format(name, values[at])}`;
    return at < 0 ? "" : `Row ${rowLabels?.[at] ?? at + 1}\n${value("xaxis", x)}\n${value("yaxis", y)}`;
  }

  /** A marker with a rim, which stands out on any background. */
  marker(context, x, y, role, radius = 5.5) {
    context.beginPath();
    context.arc(this.toX(x), this.toY(y), radius, 0, 2 * Math.PI);
    Object.assign(context, {
      globalAlpha: 1,
      fillStyle: this.color(role),
      strokeStyle: this.color("paper"),
      lineWidth: 1.5,
    });
    context.fill();
    context.stroke();
  }

  pointer(event) {
    const box = this.stage.getBoundingClientRect();
    const [left, top] = [event.clientX - box.left, event.clientY - box.top];
    const [x, y, width, height] = this.area;
    const inside = left >= x && left <= x + width && top >= y && top <= y + height;
    return { left, top, inside, x: this.fromX(left), y: this.fromY(top) };
  }

  tipAt() {}

  showTip(event) {
    if (!this.area) return;
    const at = this.pointer(event);
    const text = at.inside && !event.buttons && !event.target.closest("button") && this.tipAt(at);
    this.tip.hidden = !text;
    if (!text) return;
    setText(this.tip, text);
    const left = Math.max(
      0,
      Math.min(at.left - this.tip.offsetWidth / 2, this.stage.clientWidth - this.tip.offsetWidth),
    );
    this.tip.style.translate = `${left}px ${at.top - this.tip.offsetHeight - 12}px`;
  }

  destroy() {
    this.observer.disconnect();
    Plotly.purge(this.plot);
    this.root.remove();
  }
}
