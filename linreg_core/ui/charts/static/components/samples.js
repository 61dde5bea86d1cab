// The fits of many samples gather one by one: as lines, in a histogram, and as intervals.
import { interpolate } from "../math/vectors.js";
import { element, prefersLessMotion } from "../platform/elements.js";
import { legendItem } from "../plots/legend.js";
import { StillChart } from "../plots/still.js";
/** @import { SamplesPayload, Send } from "../bridge/payloads.js" */
/** @import { Pointer } from "../plots/chart.js" */

const GATHERING_MS = 2500;

/** A chart whose moving canvas is painted by its owner. */
class Gathering extends StillChart {
  /** @type {((context: CanvasRenderingContext2D, chart: Gathering) => void) | undefined} */
  paint;

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintMoving(context) {
    this.paint?.(context, this);
  }
}

export class Samples {
  holder = element("div", { className: "lab-charts lab-study" });
  /** @type {Partial<Record<"lines" | "histogram" | "intervals", Gathering>>} */
  charts = {};
  /** @type {SamplesPayload | undefined} */
  payload;
  /** How many samples have arrived. */
  count = 0;
  animationRequest = 0;
  root;
  send;

  /**
   * @param {HTMLElement} root
   * @param {Send<"samples">} send
   */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    root.append(this.holder);
  }

  /** @param {SamplesPayload} payload */
  update(payload) {
    const isNew = payload.id !== this.payload?.id;
    this.payload = payload;
    if (isNew) this.count = 0;
    const names = /** @type {const} */ (["lines", "histogram", "intervals"]);
    if (names.some((name) => Boolean(payload[name]) !== name in this.charts)) {
      this.destroy();
      // All charts must exist before any is drawn, since they share the width.
      for (const name of names.filter((each) => payload[each])) this.charts[name] = new Gathering(this.holder, name);
      this.charts.lines?.onClick((pointer) => this.pick(pointer));
    }
    const painters = { lines: this.paintLines, histogram: this.paintBars, intervals: this.paintIntervals };
    for (const name of names) {
      const [chart, part] = [this.charts[name], payload[name]];
      if (!chart || !part) continue;
      chart.paint = (context, target) => painters[name].call(this, context, target, payload);
      chart.update(part.chart);
      if (payload.why && name !== "histogram") chart.legend.append(legendItem([payload.why, "test", "solid"]));
    }
    this.gather(payload.standsOut.length, isNew);
  }

  /**
   * The first samples come slowly enough to be seen one by one.
   * @param {number} total
   * @param {boolean} isNew
   */
  gather(total, isNew) {
    cancelAnimationFrame(this.animationRequest);
    const began = isNew && !prefersLessMotion() ? performance.now() : -Infinity;
    const tick = () => {
      this.count = Math.min(total, Math.floor(total ** Math.min(1, (performance.now() - began) / GATHERING_MS)));
      this.root.dataset.samples = String(this.count);
      for (const chart of Object.values(this.charts)) chart.repaintMoving();
      if (this.count < total) this.animationRequest = requestAnimationFrame(tick);
    };
    tick();
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Gathering} chart
   * @param {SamplesPayload} payload
   */
  paintLines(context, chart, { lines, standsOut, picked }) {
    const opacity = Math.max(0.03, Math.min(0.9, 2 / Math.sqrt(standsOut.length))) / (picked === null ? 1 : 3);
    for (const { role, x, heights } of lines?.paths ?? []) {
      for (let at = 0; at < this.count; at++) {
        chart.paintLine(context, x, heights[at], standsOut[at] ? "test" : role, 1.2, opacity * (standsOut[at] ? 3 : 1));
      }
      if (picked !== null) chart.paintLine(context, x, heights[picked], standsOut[picked] ? "test" : role, 3.5);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Gathering} chart
   * @param {SamplesPayload} payload
   */
  paintBars(context, chart, { histogram: { edges, bins }, picked }) {
    const counts = new Array(edges.length - 1).fill(0);
    for (const bin of bins.subarray(0, this.count)) if (bin >= 0) counts[bin]++;
    context.fillStyle = chart.color("points");
    counts.forEach((count, bin) => {
      const [left, top] = [chart.toX(edges[bin]), chart.toY(count)];
      context.globalAlpha = picked !== null && bins[picked] === bin ? 0.9 : 0.45;
      context.fillRect(left, top, Math.max(1, chart.toX(edges[bin + 1]) - left - 1), chart.toY(0) - top);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {Gathering} chart
   * @param {SamplesPayload} payload
   */
  paintIntervals(context, chart, { intervals, standsOut, picked }) {
    intervals?.ends.slice(0, this.count).forEach((ends, at) => {
      const width = at === picked ? 5 : intervals.ends.length > 20 ? 1.6 : 3;
      chart.paintLine(
        context,
        ends,
        [at + 1, at + 1],
        standsOut[at] ? "test" : "points",
        width,
        standsOut[at] ? 1 : 0.5,
      );
    });
  }

  /** @param {Pointer} pointer */
  pick(pointer) {
    const chart = this.charts.lines;
    let [found, shortest] = [-1, pointer.reach];
    for (const { x, heights } of this.payload?.lines?.paths ?? []) {
      heights.slice(0, this.count).forEach((line, at) => {
        const distance = Math.abs((chart?.toY(interpolate(x, line, pointer.x)) ?? NaN) - pointer.top);
        if (distance < shortest) [found, shortest] = [at, distance];
      });
    }
    if (found >= 0) this.send("pick", found);
  }

  destroy() {
    cancelAnimationFrame(this.animationRequest);
    for (const chart of Object.values(this.charts)) chart.destroy();
    this.charts = {};
  }
}
