// The two buttons that save a chart as a file.
import { element, saveFile } from "../platform/elements.js";

const PNG_SCALE = 3; // about 300 dots an inch across a page

/**
 * @param {() => string} name
 * @param {() => Promise<Element>} draw Gives the figure as SVG.
 */
export function saveButtons(name, draw) {
  const buttons = ["png", "svg"].map((format) => {
    const onclick = async () => {
      const svg = new Blob([new XMLSerializer().serializeToString(await draw())], { type: "image/svg+xml" });
      saveFile(format === "svg" ? svg : await asPng(svg), `${name()}.${format}`);
    };
    const label = format.toUpperCase();
    return element("button", { onclick, "aria-label": `Save this chart as ${label}`, title: "Save this chart" }, label);
  });
  return element("span", { className: "lab-save" }, ...buttons);
}

/**
 * @param {Blob} svg
 * @returns {Promise<Blob>}
 */
async function asPng(svg) {
  const image = element("img", { src: URL.createObjectURL(svg) });
  await image.decode();
  const canvas = element("canvas", { width: PNG_SCALE * image.width, height: PNG_SCALE * image.height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) => canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("No PNG.")))));
}
