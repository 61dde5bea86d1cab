// Charts that do not move, side by side.
import { RowClicks } from "../bridge/clicks.js";
import { element } from "../platform/elements.js";
import { StillChart } from "../plots/still.js";
/** @import { Send, StillPayload } from "../bridge/payloads.js" */

export class StillCharts {
  holder = element("div", { className: "lab-charts lab-stills" });
  /** @type {StillChart[]} */
  charts = [];
  clicks;

  /**
   * @param {HTMLElement} root
   * @param {Send<"still">} send
   */
  constructor(root, send) {
    this.clicks = new RowClicks((clicks) => send("aside", clicks));
    root.append(this.holder);
  }

  /** @param {StillPayload} payload */
  update({ charts: descriptions }) {
    for (const surplus of this.charts.splice(descriptions.length)) surplus.destroy();
    // All charts must exist before any is drawn, since they share the width.
    for (const { name } of descriptions.slice(this.charts.length)) this.charts.push(new StillChart(this.holder, name));
    descriptions.forEach((description, at) => {
      this.charts[at].clicks = this.clicks;
      this.charts[at].update(description);
    });
  }

  destroy() {
    for (const chart of this.charts) chart.destroy();
  }
}
