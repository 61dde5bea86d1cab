// Entry point: loads Plotly and the styles once, then hands each payload to the component of its kind.
import { Points, addPoints } from "./bridge/points.js";
import { unpack } from "./bridge/unpack.js";
import { CopyButton } from "./components/copy.js";
import { Download } from "./components/download.js";
import { Editor } from "./components/editor.js";
import { Grades } from "./components/grades.js";
import { Keeper, expectRestoring } from "./components/keeper.js";
import { Player } from "./components/player.js";
import { Rows } from "./components/rows.js";
import { StillCharts } from "./components/still.js";
import { Samples } from "./components/samples.js";
import { Tuner } from "./components/tuner.js";
import { Sweep } from "./components/sweep.js";
import { watchForFiles } from "./platform/dropping.js";
import { element } from "./platform/elements.js";
import { closeMenuAfterChoice, keepOneHistoryEntryPerPage, sendTypingBeforeLeaving } from "./platform/internals.js";
/** @import { Kind, Payloads, Send } from "./bridge/payloads.js" */

/**
 * @template {Kind} K
 * @typedef {{ update(payload: Payloads[K]): void, destroy(): void }} Component
 */

/**
 * What Streamlit passes on each render.
 * @typedef {object} Mount
 * @property {HTMLElement} parentElement
 * @property {Uint8Array} data
 * @property {(name: string, value: unknown) => void} setTriggerValue
 */

/** @type {{ [K in Kind]: new (root: HTMLElement, send: Send<K>) => Component<K> }} */
const COMPONENTS = {
  player: Player,
  points: Points,
  editor: Editor,
  still: StillCharts,
  rows: Rows,
  sweep: Sweep,
  tuner: Tuner,
  samples: Samples,
  grades: Grades,
  copy: CopyButton,
  download: Download,
  keeper: Keeper,
};

/** @type {WeakMap<HTMLElement, { root: HTMLElement, component: Component<Kind>, send: Mount["setTriggerValue"] }>} */
const mounted = new WeakMap();

const ready = Promise.all([
  load(element("script", { src: new URL("plotly.min.js", import.meta.url).href })),
  ...["page.css", "charts.css"].map((name) =>
    load(element("link", { rel: "stylesheet", href: new URL(name, import.meta.url).href })),
  ),
]);
keepOneHistoryEntryPerPage();
sendTypingBeforeLeaving();
closeMenuAfterChoice();
watchForFiles();
expectRestoring();

/** @param {HTMLScriptElement | HTMLLinkElement} node */
function load(node) {
  return new Promise((resolve, reject) => {
    node.onload = resolve;
    node.onerror = reject;
    (document.body ?? document.head).append(node);
  });
}

/**
 * The theme is dark if its text is light.
 * @param {HTMLElement} node
 */
function isDark(node) {
  const [red, green, blue] = (getComputedStyle(node).color.match(/[\d.]+/g) ?? []).map(Number);
  return red + green + blue > 384;
}

/** @param {Mount} mount */
export async function render({ parentElement, data, setTriggerValue }) {
  const payload = unpack(data);
  if (payload.kind !== "keeper") await ready; // the keeper draws nothing, and the visitor's work waits for it
  if (payload.kind === "player") await addPoints(payload);
  if (!parentElement.isConnected) return;
  let entry = mounted.get(parentElement);
  if (!entry) {
    const root = parentElement.appendChild(element("div", { className: "lab" }));
    // Each render brings its own `setTriggerValue`, and events go through the newest.
    /** @type {Mount["setTriggerValue"]} */
    const send = (name, value) => entry?.send(name, value);
    entry = { root, component: new COMPONENTS[payload.kind](root, send), send: setTriggerValue };
    mounted.set(parentElement, entry);
  }
  entry.send = setTriggerValue;
  entry.root.dataset.theme = isDark(entry.root) ? "dark" : "light";
  entry.component.update(payload);
}

/** @param {Mount} mount */
export function remove({ parentElement }) {
  const entry = mounted.get(parentElement);
  entry?.component.destroy();
  entry?.root.remove();
  mounted.delete(parentElement);
}
