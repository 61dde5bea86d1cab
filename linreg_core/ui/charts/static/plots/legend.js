// How lines and marks are told apart. A role is the name of a colour in palette.css.
import { element } from "../platform/elements.js";
/** @import { Dash, Series } from "../bridge/payloads.js" */

/** @typedef {"points" | "square" | "hollow" | "star" | "cross"} Marker */
/** @typedef {[label: string, role: string, shape: Series["shape"] | Marker]} LegendEntry */

const RUN_COLORS = 7;

/**
 * @param {unknown[]} tracks
 * @param {number} at
 */
export function trackRole(tracks, at) {
  return tracks.length > 1 ? `run${at % RUN_COLORS}` : "model";
}

/**
 * A run that repeats an earlier one's colour is dotted.
 * @param {number} at
 * @returns {Dash}
 */
export function trackDash(at) {
  return at < RUN_COLORS ? "solid" : "dot";
}

/** @param {LegendEntry} entry */
export function legendItem([label, role, shape]) {
  return element("span", {}, element("i", { className: shape, style: `color: var(--${role})` }), label);
}
