// The only module that relies on undocumented parts of Plotly and Streamlit.
// tests/browser/test_internals.py fails when an upgrade changes one of them.

/**
 * An axis as Plotly has laid it out. A value is linearized: a date is in milliseconds, and a value on a
 * logarithmic axis is its log10.
 * @typedef {object} PrivateAxis
 * @property {number} _offset Pixels from the chart's edge to the plotting area.
 * @property {number} _length The plotting area's size in pixels.
 * @property {number} _m Pixels for each linearized unit.
 * @property {number} _b The pixel of a linearized 0, counted from `_offset`.
 * @property {(pixels: number) => number} p2l From pixels, counted from `_offset`, to a linearized value.
 */

/** @typedef {{ width: number, height: number, xaxis: PrivateAxis, yaxis: PrivateAxis }} PrivateLayout */

/**
 * Pixels count from the chart's top left corner, and values are linearized.
 * @typedef {object} Ruler
 * @property {number} start The first pixel of the plotting area.
 * @property {number} length
 * @property {(value: number) => number} toPixels
 * @property {(pixels: number) => number} fromPixels
 */

/**
 * Where Plotly has put a chart's axes, so that a canvas can line up with them.
 * @param {HTMLElement & { _fullLayout?: PrivateLayout }} plot
 */
export function measure(plot) {
  if (!plot._fullLayout) throw new Error("Plotly has not laid out this chart.");
  const { width, height, xaxis, yaxis } = plot._fullLayout;
  return { width, height, across: ruler(xaxis), up: ruler(yaxis) };
}

/**
 * @param {PrivateAxis} axis
 * @returns {Ruler}
 */
function ruler(axis) {
  return {
    start: axis._offset,
    length: axis._length,
    toPixels: (value) => axis._offset + axis._b + axis._m * value,
    fromPixels: (pixels) => axis.p2l(pixels - axis._offset),
  };
}

/**
 * Plotly counts even an instant frame of an animation as under way until its next timer. A chart that is laid out
 * again in that moment would keep its old ticks, which then lie off their axis or out of sight.
 * @param {HTMLElement & { _transitioning?: boolean }} plot
 */
export function endFrame(plot) {
  plot._transitioning = false;
}

/**
 * Clips the traces whose `uid` starts with `uidPrefix`, and no others.
 * Plotly draws each trace in an SVG group whose class is "trace" followed by its uid.
 * @param {HTMLElement} plot
 * @param {string} uidPrefix
 * @param {string} clipPath A CSS value.
 */
export function clipTraces(plot, uidPrefix, clipPath) {
  for (const group of plot.querySelectorAll(".scatterlayer .trace")) {
    if (!(group instanceof SVGElement)) continue;
    group.style.clipPath = group.matches(`[class*="trace${uidPrefix}"]`) ? clipPath : "";
  }
}

/**
 * Streamlit calls `history.pushState` for each change of the query, so Back would go through every move of a
 * slider. After this, only a change of page adds an entry.
 */
export function keepOneHistoryEntryPerPage() {
  const pushState = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const isSamePage = new URL(url ?? "", location.href).pathname === location.pathname;
    if (isSamePage) history.replaceState(state, title, url);
    else pushState(state, title, url);
  };
}

/**
 * Streamlit sends a field's text on a timer after the field is left, but a change of page at once. So a quick
 * click on the menu would overtake the text, which the next page ignores. Such a click is played again later.
 */
export function sendTypingBeforeLeaving() {
  let isSending = false;
  const sent = () => {
    isSending = false;
  };
  addEventListener("change", () => {
    isSending = true;
    setTimeout(() => setTimeout(sent));
  });
  /** @param {MouseEvent} event */
  const postpone = (event) => {
    const link = event.target instanceof Element ? event.target.closest("a") : null;
    if (!isSending || !link) return;
    event.preventDefault();
    event.stopPropagation();
    setTimeout(() => link.click());
  };
  addEventListener("click", postpone, { capture: true });
}

/**
 * The slider of a setting that `target` is part of. Streamlit reports a slider only on release, but keeps the
 * text for screen readers up to date during the drag.
 * @param {EventTarget | null} target
 */
export function sliderAt(target) {
  const slider = target instanceof Element ? target.closest('[class*="st-key-Settings-"]') : null;
  const handle = slider?.querySelector("[aria-valuetext]");
  const setting = slider?.className.match(/st-key-Settings-(\w+)/)?.[1];
  return handle && setting ? { setting, notch: () => handle.ariaValueText ?? "" } : undefined;
}

/** Streamlit's uploads need its cookie, which a browser withholds inside a frame on another site. */
export function lacksUploadCookie() {
  return window.top !== window && !document.cookie.includes("_streamlit_xsrf=");
}

/** On a phone the pages are in a sidebar, which would stay over the page that was chosen. */
export function closeMenuAfterChoice() {
  addEventListener("click", ({ target }) => {
    if (!(target instanceof Element && target.closest('[data-testid="stSidebarNavLink"]'))) return;
    const button = document.querySelector('[data-testid="stSidebarCollapseButton"] button');
    if (button instanceof HTMLElement) button.click();
  });
}
