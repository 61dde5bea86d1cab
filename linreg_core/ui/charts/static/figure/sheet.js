// A white sheet off the screen, on which a figure is laid out and then traced as SVG, whatever the page's theme.
import { element } from "../platform/elements.js";
import { Recorder, svgElement } from "./recorder.js";

/** @type {Record<string, number[] | undefined>} */
const DASHES = { solid: [], dash: [6, 4], dot: [2.5, 2.5] };
/** @type {Record<string, string | undefined>} */
const GLYPHS = { star: "★", cross: "✖", diverged: "✖" };

/**
 * @template T
 * @param {(sheet: HTMLElement) => Promise<T> | T} work
 */
export async function onSheet(work) {
  const sheet = document.body.appendChild(element("div", { className: "lab lab-paper", inert: true }));
  try {
    return await work(sheet);
  } finally {
    sheet.remove();
  }
}

/**
 * A chart that is made of plain elements, as SVG.
 * @param {HTMLElement[]} parts
 */
export function copyOf(...parts) {
  return onSheet((sheet) => {
    sheet.append(...parts.map((part) => part.cloneNode(true)));
    sheet.querySelector(".lab-save")?.remove();
    return traced(sheet);
  });
}

/**
 * The sheet's text, legend keys and coloured boxes, as an SVG of its size.
 * @param {HTMLElement} sheet
 */
export function traced(sheet) {
  const { left, top, width, height } = sheet.getBoundingClientRect();
  const pen = new Recorder();
  for (const node of [sheet, ...sheet.querySelectorAll("*")]) {
    const [style, outer] = [getComputedStyle(node), node.getBoundingClientRect()];
    const box = new DOMRect(outer.left - left, outer.top - top, outer.width, outer.height);
    const size = parseFloat(style.fontSize);
    if (!box.width) continue;
    pen.fillStyle = style.backgroundColor;
    if (pen.fillStyle !== "rgba(0, 0, 0, 0)") pen.fillRect(box.left, box.top, box.width, box.height);
    Object.assign(pen, { fillStyle: style.color, strokeStyle: style.color });
    pen.font = `${style.fontWeight} ${size}px ${style.fontFamily}`;
    const glyph = GLYPHS[node.className];
    if (glyph) pen.fillText(glyph, box.left + (box.width - 0.85 * size) / 2, box.top + box.height / 2 + 0.35 * size);
    else if (node.matches(".lab-legend i")) paintKey(pen, node.className, box);
    for (const [text, line] of linesOf(node)) pen.fillText(text, line.left - left, line.bottom - top - 0.22 * size);
  }
  return svgElement("svg", { width, height, viewBox: `0 0 ${width} ${height}` }, pen.root);
}

/**
 * An element's own text as the browser has wrapped it: each line, and the box of its first word.
 * @param {Element} node
 */
function linesOf(node) {
  /** @type {[string, DOMRect][]} */
  const lines = [];
  for (const text of Array.from(node.childNodes).filter((child) => child instanceof Text)) {
    for (const { 0: word, index } of text.data.matchAll(/\S+\s*/g)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.trimEnd().length);
      const [box, last] = [range.getBoundingClientRect(), lines.at(-1)];
      if (last && Math.abs(last[1].bottom - box.bottom) < 4) last[0] += word;
      else lines.push([word, box]);
    }
  }
  return lines;
}

/**
 * @param {Recorder} pen
 * @param {string} shape
 * @param {DOMRect} box
 */
function paintKey(pen, shape, { left, top, right, width, height }) {
  const [dash, middle] = [DASHES[shape], top + height / 2];
  pen.beginPath();
  pen.setLineDash(dash ?? []);
  pen.lineWidth = dash ? height : 1.6;
  if (dash) for (const end of [left, right]) pen.lineTo(end, middle);
  else if (shape === "points" || shape === "hollow") pen.arc(left + width / 2, middle, width / 2);
  else pen.fillRect(left, top, width, height);
  if (dash || shape === "hollow") pen.stroke();
  else pen.fill();
}
