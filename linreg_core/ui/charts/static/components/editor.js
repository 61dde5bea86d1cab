// Points drawn by hand: press on empty space to add one, drag to move it, tap it or drag it out to remove it.
import { element, setText } from "../platform/elements.js";
import { FitChart } from "../plots/fit.js";
/** @import { Axis, EditorPayload, Send } from "../bridge/payloads.js" */
/** @import { Pointer } from "../plots/chart.js" */
/** @import { FitScene } from "../plots/fit.js" */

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
  headline = element("div", { className: "lab-equation", role: "status" });
  /** @type {(FitScene & { x: number[], y: number[] }) | undefined} What the chart draws. Edits change it in place. */
  scene;
  /** @type {number[] | undefined} The model's heights on the grid. */
  curve;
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
    this.chart = new FitChart(holder);
    this.chart.stage.addEventListener("pointerdown", (event) => this.press(event));
  }

  /** @param {EditorPayload} payload */
  update({ scene, parameters, headline, id, epoch, edit, limit }) {
    const hasSameAxes = scene.key === this.scene?.key;
    // An answer to an older edit must not take back a newer one.
    if (this.isDragging || (edit < this.lastEdit && hasSameAxes)) return;
    this.lastEdit = edit;
    this.limit = limit;
    let earlier = this.scene?.earlier;
    if (id !== this.root.dataset.run) earlier = hasSameAxes ? this.curve : undefined;
    this.scene = { ...scene, x: [...scene.x], y: [...scene.y], earlier };
    this.chart.update(this.scene, parameters, { dragmode: false });
    this.curve = parameters ? this.chart.curve() : undefined;
    setText(this.headline, headline);
    this.root.dataset.run = id;
    this.root.dataset.epoch = String(epoch);
  }

  /** @param {PointerEvent} press */
  press(press) {
    const { chart, scene } = this;
    const first = chart.pointer(press);
    if (!scene || !first.inside || press.button !== 0 || this.isDragging) return;
    const touched = chart.nearest(first, scene.x, scene.y, press.pointerType === "touch" ? 22 : 10);
    const isNew = touched < 0;
    if (isNew && scene.y.length >= this.limit) {
      setText(this.headline, `The limit is ${this.limit} points.`);
      return;
    }
    const at = isNew ? scene.y.length : touched;
    /** @param {Pointer} pointer */
    const place = ({ x, y }) => {
      scene.x[at] = rounded(x, scene.xAxis);
      scene.y[at] = rounded(y, scene.yAxis);
      scene.trainCount = scene.y.length;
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
      isKept = pointer.inside;
      place(pointer);
    };
    const onRelease = () => {
      chart.stage.removeEventListener("pointermove", onMove);
      this.isDragging = false;
      if (!isKept) {
        scene.x.splice(at, 1);
        scene.y.splice(at, 1);
        scene.trainCount = scene.y.length;
      }
      chart.repaint();
      this.lastEdit++;
      this.send("points", { x: scene.x, y: scene.y, edit: this.lastEdit });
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
