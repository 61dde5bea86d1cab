// The cross-validated loss of each candidate, beside a chart that follows the pointer. A click takes a candidate.
import { element } from "../platform/elements.js";
import { StillChart } from "../plots/still.js";
import { numberText } from "../text/numbers.js";
/** @import { Candidate, Send, TunerPayload } from "../bridge/payloads.js" */
/** @import { Pointer } from "../plots/chart.js" */

class Chooser extends StillChart {
  /** @type {Candidate[]} */
  candidates = [];
  shown = 0;
  /** @type {((at: number) => void) | undefined} */
  onPoint;

  /** @param {Pointer} pointer */
  candidateAt({ left }) {
    const distances = this.candidates.map(({ x }) => Math.abs(this.toX(x) - left));
    return distances.indexOf(Math.min(...distances));
  }

  /**
   * @override
   * @param {Pointer} pointer
   */
  tipAt(pointer) {
    const at = this.candidateAt(pointer);
    this.onPoint?.(at);
    return `${this.candidates[at].text}: ${numberText(this.candidates[at].y)}\nClick to take it`;
  }

  /**
   * @override
   * @param {CanvasRenderingContext2D} context
   */
  paintMoving(context) {
    const { area } = this;
    context.font = `14px ${getComputedStyle(this.root).fontFamily}`;
    this.candidates.forEach(({ x, y, mark }, at) => {
      if (mark || at === this.shown) this.paintMarker(context, x, y, at === this.shown ? "ink" : "model");
      if (!mark) return;
      const width = context.measureText(mark).width;
      const left = Math.max(area.left + 2, Math.min(this.toX(x) - width / 2, area.left + area.width - width - 2));
      context.fillStyle = this.color("ink");
      context.fillText(mark, left, Math.max(area.top + 14, this.toY(y) - (mark === "lowest" ? 14 : 32)));
    });
  }
}

export class Tuner {
  holder = element("div", { className: "lab-charts lab-study", tabIndex: 0, role: "group" });
  chooser = new Chooser(this.holder, "tuning");
  /** @type {StillChart | undefined} */
  detail;
  /** @type {TunerPayload | undefined} */
  payload;

  /**
   * @param {HTMLElement} root
   * @param {Send<"tuner">} send
   */
  constructor(root, send) {
    const { chooser, holder } = this;
    root.append(holder);
    chooser.onPoint = (at) => at === chooser.shown || this.show(at);
    chooser.onClick((pointer) => send("take", chooser.candidateAt(pointer)));
    holder.onkeydown = ({ key }) => {
      const [first, second] = chooser.candidates;
      const onward = Number(key === "ArrowRight") - Number(key === "ArrowLeft");
      const next = chooser.shown + (second && second.x < first.x ? -onward : onward);
      if (key === "Enter") send("take", chooser.shown);
      else if (chooser.candidates[next]) this.show(next);
    };
  }

  /** @param {TunerPayload} payload */
  update(payload) {
    this.payload = payload;
    if (payload.detail) {
      this.detail ??= new StillChart(this.holder, payload.detail.name);
    } else {
      this.detail?.destroy();
      this.detail = undefined;
    }
    this.chooser.candidates = payload.candidates;
    this.chooser.update(payload.chooser, { dragmode: false });
    this.show(payload.shown);
  }

  /** @param {number} at */
  show(at) {
    const { detail, candidates = [] } = this.payload ?? {};
    this.chooser.shown = at;
    this.chooser.repaintMoving();
    const { text, y, overlay } = candidates[at];
    this.holder.ariaLabel = `${text}: loss ${numberText(y)}. The arrow keys choose, and Enter takes it.`;
    if (detail) this.detail?.update({ ...detail, series: [...detail.series, ...overlay] });
  }

  destroy() {
    this.chooser.destroy();
    this.detail?.destroy();
  }
}
