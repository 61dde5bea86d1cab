// A chart as one SVG for a paper: drawn again at a fixed size in the light colours, with its canvases as shapes.
import { element } from "../platform/elements.js";
import { Recorder, svgElement } from "./recorder.js";
import { onSheet, traced } from "./sheet.js";
/** @import { Chart } from "../plots/chart.js" */
/** @import { PlotElement } from "../platform/plotly.js" */

/** @param {Chart} chart */
export function figureOf(chart) {
  return onSheet(async (sheet) => {
    const caption = element("figcaption", {}, chart.title.cloneNode(true));
    // A race's legend stands once over all of its charts.
    const shared = chart.root.closest(".lab")?.querySelector(".lab-equation.lab-legend");
    for (const legend of [...(shared ? [shared] : []), ...chart.root.querySelectorAll(".lab-legend")]) {
      caption.append(element("span", { className: "lab-legend" }, ...legend.cloneNode(true).childNodes));
    }
    const stage = element("div", { className: "lab-stage" });
    sheet.append(caption, stage, element("div", { className: "lab-note" }, chart.caveat));
    const [svg, corner, place] = [traced(sheet), sheet.getBoundingClientRect(), stage.getBoundingClientRect()];

    /** @type {PlotElement} */
    const plot = stage.appendChild(element("div"));
    const twin = chart.twinOn(sheet, stage, plot);
    const address = await Plotly.toImage(plot, { format: "svg", width: place.width, height: place.height });
    const text = decodeURIComponent(address.slice(address.indexOf(",") + 1));
    const axesAndLines = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
    const { left, top, width, height } = twin.area;
    /** @param {"paintStill" | "paintMoving"} method */
    const layer = (method) => {
      const pen = new Recorder();
      twin[method](/** @type {CanvasRenderingContext2D} */ (/** @type {unknown} */ (pen)));
      return svgElement(
        "svg",
        { x: left, y: top, width, height, viewBox: [left, top, width, height].join(" ") },
        pen.root,
      );
    };
    const transform = `translate(${place.left - corner.left} ${place.top - corner.top})`;
    svg.append(svgElement("g", { transform }, layer("paintStill"), axesAndLines, layer("paintMoving")));
    Plotly.purge(plot);
    return svg;
  });
}
