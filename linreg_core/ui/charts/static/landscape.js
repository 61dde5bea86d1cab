// The objective's contours, the optimum and each run's path so far.
import { Chart } from "./chart.js";
import { between, element, equation, numberText, option } from "./dom.js";
import { trackDash, trackRole } from "./loss.js";

export class LandscapeChart extends Chart {
  constructor(parent, { onStart, onAxes }) {
    super(parent, "landscape");
    this.position = 0;
    const onchange = () => onAxes(...this.pickers.map((picker) => Number(picker.value)));
    this.pickers = ["Across", "Up"].map((name) => element("select", { "aria-label": name, onchange }));
    this.chooser = this.root.appendChild(
      element("div", { className: "lab-axes" }, "→", this.pickers[0], "↑", this.pickers[1]),
    );
    // Plotly lays a cover over the page while the mouse is down, so the release is heard on the window.
    this.stage.addEventListener("pointerdown", (down) => {
      const at = this.pointer(down);
      const release = (up) =>
        Math.hypot(up.clientX - down.clientX, up.clientY - down.clientY) < 4 && onStart([at.x, at.y]);
      if (at.inside && down.button === 0 && down.target !== this.unzoom)
        addEventListener("pointerup", release, { once: true });
    });
  }

  update({ landscape, tracks, writing, dataKey, view }) {
    Object.assign(this, { landscape, tracks, writing });
    const { axes, names, ranges, curves, optimum, coordinates } = landscape;
    const isMap = axes.length > 1;
    const titled = (at) => ({ title: at < axes.length ? names[axes[at]] : "objective", range: ranges[at] });
    this.begin(`${dataKey} ${landscape.key}`, titled(0), titled(1));
    const fill = isMap ? { fill: "toself", fillcolor: this.color("basin") } : {};
    const traces = curves.map((curve) =>
      this.line(
        curve.map((point) => point[0]),
        curve.map((point) => point[1]),
        "contour",
        { width: isMap ? 1 : 2.5 },
        fill,
      ),
    );
    traces.push({
      x: [optimum[0]],
      y: [optimum[1]],
      mode: "markers",
      marker: { symbol: "star", size: 15, color: this.color("ink") },
    });

    const hint = view.hidden.includes("tools") ? "" : " Click to start there.";
    const note =
      names.length > 2
        ? `A slice through the optimum, in ${coordinates} weights.`
        : `The optimizer's own ${coordinates} weights.${hint}`;
    const description = `Loss landscape. The optimum is at ${optimum.map((value) => numberText(value)).join(", ")}.`;
    this.label("Landscape", [["optimum", "ink", "star"]], description, note);
    this.chooser.hidden = names.length <= 2 || view.hidden.includes("tools");
    this.pickers.forEach((picker, at) => {
      if (picker.dataset.names !== String(names))
        picker.replaceChildren(...names.map((name, value) => option(value, name)));
      picker.dataset.names = names;
      picker.value = axes[at];
    });
    this.draw(traces, isMap ? { yaxis: { scaleanchor: "x" } } : {});
  }

  show(position) {
    this.position = position;
    this.repaintMoving();
  }

  paintMoving(context) {
    this.tracks.forEach(({ path }, at) => {
      const role = trackRole(this.tracks, at);
      const reached = Math.min(Math.floor(this.position), path.length - 1);
      const head = between(path, this.position);
      Object.assign(context, {
        strokeStyle: this.color(role),
        fillStyle: this.color(role),
        lineWidth: 2,
        lineJoin: "bevel",
      });
      context.setLineDash(trackDash(at) === "dot" && reached < 300 ? [3, 3] : []);
      context.beginPath();
      let [left, top, corners] = [Infinity, Infinity, 0];
      for (let frame = 0; frame <= reached; frame++) {
        const [x, y] = [this.toX(path[frame][0]), this.toY(path[frame][1])];
        const distance = Math.abs(x - left) + Math.abs(y - top);
        // A path that keeps bouncing only paints over itself, and would take longer with every frame.
        if (distance < 1.5 || (corners > 1500 / this.tracks.length && frame < reached - 30)) continue;
        context.lineTo(x, y);
        if (distance > 7) context.fillRect(x - 2.5, y - 2.5, 5, 5);
        [left, top, corners] = [x, y, corners + 1];
      }
      context.lineTo(this.toX(head[0]), this.toY(head[1]));
      context.stroke();
      context.setLineDash([]);
      this.marker(context, head[0], head[1], role);
    });
  }

  tipAt({ x, y }) {
    const { equations, optimum } = this.landscape;
    const [centre, ...neighbours] = equations;
    const away = [x - optimum[0], y - optimum[1]];
    const numbers = centre.map((value, at) =>
      neighbours.reduce((sum, other, axis) => sum + away[axis] * (other[at] - value), value),
    );
    return equation(this.writing, numbers, 6);
  }
}
