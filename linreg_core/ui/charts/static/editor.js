// Points drawn by hand: press on empty space to add one, drag to move it, tap it or drag it out to remove it.
import { element, setText } from "./dom.js";
import { FitChart } from "./fit.js";

export class Editor {
  constructor(root) {
    this.root = root;
    root.dataset.testid = "player";
    this.headline = element("div", { className: "lab-equation", role: "status" });
    const charts = element("div", { className: "lab-charts lab-editor" });
    root.append(element("div", { className: "lab-headline" }, this.headline), charts);
    this.chart = new FitChart(charts);
    this.chart.stage.addEventListener("pointerdown", (event) => this.press(event));
    this.edits = 0;
  }

  update(payload) {
    // An answer to an older edit must not take back a newer one.
    if (this.isDragging || (payload.edit < this.edits && payload.scene.key === this.chart.scene?.key)) return;
    this.payload = payload;
    this.edits = payload.edit;
    const { scene, parameters, headline, id, epoch } = payload;
    if (id !== this.root.dataset.run) this.earlier = scene.key === this.chart.scene?.key ? this.curve : undefined;
    this.chart.update({ ...scene, x: [...scene.x], y: [...scene.y], earlier: this.earlier }, parameters, {
      dragmode: false,
    });
    this.curve = parameters && this.chart.curve();
    setText(this.headline, headline);
    Object.assign(this.root.dataset, { run: id, epoch });
  }

  press(down) {
    const { chart } = this;
    const { scene, stage } = chart;
    const first = chart.pointer(down);
    if (!first.inside || down.button !== 0 || this.isDragging) return;
    let at = chart.nearest(first, scene.x, scene.y, down.pointerType === "touch" ? 22 : 10);
    let keep = at < 0;
    let moved = false;
    if (keep && scene.y.length >= this.payload.limit)
      return setText(this.headline, `The limit is ${this.payload.limit} points.`);
    if (keep) at = scene.trainCount++;
    const place = ({ x, y }) => {
      [scene.x[at], scene.y[at]] = [this.rounded(x, scene.xAxis), this.rounded(y, scene.yAxis)];
      chart.repaint();
    };
    if (keep) place(first);

    this.isDragging = true;
    stage.setPointerCapture(down.pointerId);
    const listening = new AbortController();
    const listen = (type, listener) => stage.addEventListener(type, listener, { signal: listening.signal });
    listen("pointermove", (event) => {
      const pointer = chart.pointer(event);
      moved ||= Math.hypot(pointer.left - first.left, pointer.top - first.top) > 4;
      if (!moved) return;
      keep = pointer.inside;
      place(pointer);
    });
    listen("lostpointercapture", () => {
      listening.abort();
      this.isDragging = false;
      if (!keep) [scene.x, scene.y].forEach((values) => values.splice(at, 1));
      scene.trainCount = scene.y.length;
      chart.repaint();
      this.send("points", { x: scene.x, y: scene.y, edit: ++this.edits });
    });
  }

  /** To about a thousandth of the axis: finer than a hand, and short in a link. */
  rounded(value, { range }) {
    const power = Math.floor(Math.log10(range[1] - range[0])) - 3;
    return Number(`${Math.round(value / 10 ** power)}e${power}`);
  }

  destroy() {
    this.chart.destroy();
  }
}
