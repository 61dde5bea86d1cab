// A page of the table. A click on a row, or on its box, sets it aside or brings it back.
import { RowClicks } from "../bridge/clicks.js";
import { element } from "../platform/elements.js";
/** @import { RowsPayload, Send } from "../bridge/payloads.js" */

export class Rows {
  holder = element("div", { className: "lab-table lab-rows" });
  clicks;
  /** @type {HTMLInputElement[]} */
  boxes = [];
  /** @type {RowsPayload | undefined} */
  payload;

  /**
   * @param {HTMLElement} root
   * @param {Send<"rows">} send
   */
  constructor(root, send) {
    this.clicks = new RowClicks((clicks) => send("aside", clicks));
    root.append(this.holder);
  }

  /** @param {RowsPayload} payload */
  update(payload) {
    const { rowLabels, aside } = payload;
    /** @param {RowsPayload | undefined} shown */
    const content = (shown) => JSON.stringify([shown?.headings, shown?.cells, shown?.rowLabels]);
    if (content(payload) !== content(this.payload)) this.build(payload); // else the focus and the scrolling stay
    this.payload = payload;
    this.clicks.answer((row) => (rowLabels.includes(row) ? Boolean(aside[rowLabels.indexOf(row)]) : undefined));
    this.boxes.forEach((box, at) => {
      box.checked = !(this.clicks.unanswered.get(rowLabels[at]) ?? aside[at]);
    });
  }

  /** @param {RowsPayload} payload */
  build({ headings, cells, rowLabels }) {
    this.boxes = Array.from(rowLabels, (row) => element("input", { type: "checkbox", "aria-label": `Use row ${row}` }));
    const rows = cells.map((texts, at) => {
      const heading = element("th", { scope: "row" }, this.boxes[at], String(rowLabels[at]));
      const onclick = () => {
        this.boxes[at].checked = !this.clicks.toggle(rowLabels[at], Boolean(this.payload?.aside[at]));
      };
      return element("tr", { onclick }, heading, ...texts.map((text) => element("td", {}, text)));
    });
    const head = element("tr", {}, ...["Row", ...headings].map((text) => element("th", { scope: "col" }, text)));
    this.holder.replaceChildren(element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows)));
    this.holder.scrollTop = 0;
  }

  destroy() {}
}
