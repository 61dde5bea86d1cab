// Points drawn by hand: press on empty space to add one, drag to move it, tap it to remove it.
import { element, setPieces } from "../platform/elements.js";
import { TRAINING, nearest } from "../plots/cloud.js";
import { StillChart } from "../plots/still.js";
/** @import { Axis, EditorPayload, Send, Series } from "../bridge/payloads.js" */
/** @import { Pointer } from "../plots/chart.js" */

const DRAG_PIXELS = 4; // a press that moves less is a tap

/**
 * Rounds to about a thousandth of the axis: finer than a hand can place a point, and short in a link.
 * @param {number} value
 * @param {Axis} axis
 */
function rounded(value, { range }) {
  const power = Math.floor(Math.log10(range[1] - range[0])) - 3;
  return Number(`${Math.round(value / 10 ** power)}e${power}`);
}

export class Editor {
  root;
  send;
  chart;
  headline = element("div", { className: "lab-equation lab-terms", role: "status" });
  /** @type {{ x: number[], y: number[], parts: number[] } | undefined} The points. Edits change them in place. */
  cloud;
  /** @type {Series[]} The model's curve. */
  curve = [];
  /** @type {Series[]} Its curve before the last edit. */
  earlier = [];
  limit = 0;
  lastEdit = 0;
  isDragging = false;

  /**
   * @param {HTMLElement} root
   * @param {Send<"editor">} send
   */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    root.dataset.testid = "player";
    const holder = element("div", { className: "lab-charts lab-editor" });
    root.append(element("div", { className: "lab-headline" }, this.headline), holder);
    this.chart = new StillChart(holder, "fit");
    // On a phone the canvas is below the controls that opened it.
    requestAnimationFrame(() => matchMedia("(max-width: 640px)").matches && root.scrollIntoView({ block: "center" }));
    this.chart.stage.addEventListener("pointerdown", (event) => this.press(event));
  }

  /** @param {EditorPayload} payload */
  update({ scene, headline, id, epoch, edit, limit }) {
    const hasSameAxes = scene.key === this.chart.zoomKey;
    // An answer to an older edit must not take back a newer one.
    if (this.isDragging || (edit < this.lastEdit && hasSameAxes)) return;
    this.lastEdit = edit;
    this.limit = limit;
    if (id !== this.root.dataset.run) {
      this.earlier = hasSameAxes ? this.curve.map((line) => ({ ...line, role: "faint", label: "before" })) : [];
    }
    this.curve = scene.series;
    const { x = [], y, parts } = scene.cloud;
    this.cloud = { x: Array.from(x), y: Array.from(y), parts: Array.from(parts) };
    this.chart.update({ ...scene, cloud: this.cloud, series: [...this.earlier, ...this.curve] }, { dragmode: false });
    setPieces(this.headline, headline);
    this.root.dataset.run = id;
    this.root.dataset.epoch = String(epoch);
  }

  /** @param {PointerEvent} press */
  press(press) {
    const { chart, cloud } = this;
    const { xaxis, yaxis } = chart.axes;
    const first = chart.pointer(press);
    if (!cloud || !first.inside || press.button !== 0 || this.isDragging) return;
    const touched = nearest(chart, first, cloud.x, cloud.y);
    const isNew = touched < 0;
    if (isNew && cloud.y.length >= this.limit) {
      setPieces(this.headline, [`The limit is ${this.limit} points.`]);
      return;
    }
    const at = isNew ? cloud.y.length : touched;
    /** @param {Pointer} pointer */
    const place = ({ x, y }) => {
      cloud.x[at] = rounded(x, xaxis);
      cloud.y[at] = rounded(y, yaxis);
      cloud.parts[at] = TRAINING;
      chart.repaint();
    };
    if (isNew) place(first);

    let isKept = isNew; // if released now: a tap keeps a new point, and removes an old one
    let hasMoved = false;
    /** @param {PointerEvent} event */
    const onMove = (event) => {
      const pointer = chart.pointer(event);
      hasMoved ||= Math.hypot(pointer.left - first.left, pointer.top - first.top) > DRAG_PIXELS;
      if (!hasMoved) return;
      isKept = true; // even outside the axes, which then grow
      place(pointer);
    };
    const onRelease = () => {
      chart.stage.removeEventListener("pointermove", onMove);
      this.isDragging = false;
      if (!isKept) for (const list of [cloud.x, cloud.y, cloud.parts]) list.splice(at, 1);
      chart.repaint();
      this.lastEdit++;
      this.send("points", { x: cloud.x, y: cloud.y, edit: this.lastEdit });
    };
    this.isDragging = true;
    chart.stage.setPointerCapture(press.pointerId);
    chart.stage.addEventListener("pointermove", onMove);
    chart.stage.addEventListener("lostpointercapture", onRelease, { once: true });
  }

  destroy() {
    this.chart.destroy();
  }
}
