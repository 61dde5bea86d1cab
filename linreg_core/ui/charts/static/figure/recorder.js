// Stands in for a canvas's context, and writes what is painted on it as SVG.

/** @param {number} value */
const rounded = (value) => Math.round(value * 100) / 100;

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 */
export function svgElement(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) {
    node.setAttribute(name, String(typeof value === "number" ? rounded(value) : value));
  }
  node.append(...children);
  return node;
}

const swatch = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

/**
 * The attributes for a fill or stroke in any CSS colour. Many drawing programs read no colour that has its own opacity.
 * @param {"fill" | "stroke"} part
 * @param {string} color
 */
export function painted(part, color, opacity = 1) {
  if (!swatch) throw new Error("This browser cannot draw on a canvas.");
  swatch.clearRect(0, 0, 1, 1);
  swatch.fillStyle = color;
  swatch.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha] = swatch.getImageData(0, 0, 1, 1).data;
  return { [part]: `rgb(${red},${green},${blue})`, [`${part}-opacity`]: (opacity * alpha) / 255 };
}

export class Recorder {
  root = svgElement("g", {});
  fillStyle = "";
  strokeStyle = "";
  lineWidth = 1;
  lineJoin = "";
  globalAlpha = 1;
  font = "";
  /** @type {number[]} */
  dash = [];
  path = "";

  beginPath() {
    this.path = "";
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  lineTo(x, y) {
    if (Number.isFinite(x + y)) this.path += `${this.path ? "L" : "M"}${rounded(x)} ${rounded(y)}`;
  }

  /**
   * Always a whole circle.
   * @param {number} x
   * @param {number} y
   * @param {number} radius
   */
  arc(x, y, radius) {
    if (!Number.isFinite(x + y)) return;
    const half = `a${rounded(radius)} ${rounded(radius)} 0 1 0`;
    const across = 2 * rounded(radius);
    this.path += `M${rounded(x - radius)} ${rounded(y)}${half} ${across} 0${half} ${-across} 0z`;
  }

  /** @param {number[]} dash */
  setLineDash(dash) {
    this.dash = dash;
  }

  fill(d = this.path) {
    if (d) this.root.append(svgElement("path", { d, ...painted("fill", this.fillStyle, this.globalAlpha) }));
  }

  stroke(d = this.path) {
    const line = { fill: "none", "stroke-width": this.lineWidth, "stroke-dasharray": this.dash.join(" ") || "none" };
    const paint = { ...painted("stroke", this.strokeStyle, this.globalAlpha), "stroke-linejoin": "bevel" };
    if (d) this.root.append(svgElement("path", { d, ...line, ...paint }));
  }

  /** @param {number[]} box Left, top, width and height. */
  fillRect(...box) {
    this.fill(outline(box));
  }

  /** @param {number[]} box */
  strokeRect(...box) {
    this.stroke(outline(box));
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  fillText(text, x, y) {
    this.root.append(
      svgElement("text", { x, y, style: `font: ${this.font}`, ...painted("fill", this.fillStyle) }, text),
    );
  }

  /** @param {string} text */
  measureText(text) {
    return swatch && Object.assign(swatch, { font: this.font }).measureText(text);
  }
}

/** @param {number[]} box */
function outline(box) {
  const [left, top, width, height] = box.map(rounded);
  return box.every(Number.isFinite) ? `M${left} ${top}h${width}v${height}h${-width}z` : "";
}
