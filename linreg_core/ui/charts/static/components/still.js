// Charts that do not move, side by side.
import { element } from "../platform/elements.js";
import { StillChart } from "../plots/still.js";
/** @import { StillPayload } from "../bridge/payloads.js" */

export class StillCharts {
  holder = element("div", { className: "lab-charts lab-stills" });
  /** @type {StillChart[]} */
  charts = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    root.append(this.holder);
  }

  /** @param {StillPayload} payload */
  update({ charts: descriptions }) {
    for (const surplus of this.charts.splice(descriptions.length)) surplus.destroy();
    // All charts must exist before any is drawn, since they share the width.
    for (const { name } of descriptions.slice(this.charts.length)) this.charts.push(new StillChart(this.holder, name));
    descriptions.forEach((description, at) => this.charts[at].update(description));
  }

  destroy() {
    for (const chart of this.charts) chart.destroy();
  }
}
