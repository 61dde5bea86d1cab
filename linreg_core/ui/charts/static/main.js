// Entry point: loads Plotly and the styles once, then hands each payload to its view.
import { CopyButton } from "./copy.js";
import { Editor } from "./editor.js";
import { StillCharts } from "./still.js";
import { Player } from "./player.js";
import { element } from "./dom.js";

const VIEWS = { player: Player, editor: Editor, still: StillCharts, copy: CopyButton };
const mounted = new WeakMap();

const fetched = (node) =>
  new Promise((onload, onerror) => document.head.append(Object.assign(node, { onload, onerror })));
const ready = Promise.all([
  fetched(element("script", { src: new URL("plotly.min.js", import.meta.url) })),
  fetched(element("link", { rel: "stylesheet", href: new URL("charts.css", import.meta.url) })),
]);

// Streamlit adds a history entry for each change of the query, so Back would crawl through every slider move.
const pushState = history.pushState.bind(history);
history.pushState = (state, title, url) =>
  new URL(url, location.href).pathname === location.pathname
    ? history.replaceState(state, title, url)
    : pushState(state, title, url);

/** The inverse of `pack` in components.py. A matrix becomes a list of rows. */
function unpack(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  const numbers = new Float64Array(Uint8Array.prototype.slice.call(bytes, 4 + length).buffer);
  return JSON.parse(new TextDecoder().decode(bytes.subarray(4, 4 + length)), (_, value) => {
    if (!value?.$array) return value;
    const [start, rows, columns] = value.$array;
    if (columns === undefined) return numbers.subarray(start, start + rows);
    return Array.from({ length: rows }, (_, row) =>
      numbers.subarray(start + row * columns, start + (row + 1) * columns),
    );
  });
}

function isDark(node) {
  const [red, green, blue] = getComputedStyle(node)
    .color.match(/[\d.]+/g)
    .map(Number);
  return red + green + blue > 384;
}

export async function render({ parentElement, data, setTriggerValue }) {
  await ready;
  if (!parentElement.isConnected) return;
  const payload = unpack(data);
  if (!mounted.has(parentElement)) {
    const root = parentElement.appendChild(element("div", { className: "lab" }));
    mounted.set(parentElement, new VIEWS[payload.kind](root));
  }
  const view = mounted.get(parentElement);
  view.root.dataset.theme = isDark(view.root) ? "dark" : "light";
  view.send = setTriggerValue;
  view.update(payload);
}

export function remove({ parentElement }) {
  const view = mounted.get(parentElement);
  view?.destroy();
  view?.root.remove();
  mounted.delete(parentElement);
}
