// A class's answers, by student and step. A click on one opens that student's experiment.
import { element } from "../platform/elements.js";
/** @import { Grade, GradesPayload, Send } from "../bridge/payloads.js" */

export class Grades {
  holder = element("div", { className: "lab-table lab-grades", tabIndex: 0 });
  shown = "";
  send;

  /**
   * @param {HTMLElement} root
   * @param {Send<"grades">} send
   */
  constructor(root, send) {
    this.send = send;
    root.append(this.holder);
  }

  /** @param {GradesPayload} payload */
  update(payload) {
    if (this.shown === JSON.stringify(payload)) return; // so the focus and the scrolling stay
    this.shown = JSON.stringify(payload);
    const steps = payload.questions.map((text, at) => [`Step ${at + 1}`, element("small", {}, text)]);
    const headings = [["Student"], ["Right"], ...steps].map((parts) => element("th", { scope: "col" }, ...parts));
    const rows = payload.rows.map(({ name, score, cells }, row) =>
      element(
        "tr",
        {},
        element("th", { scope: "row" }, name),
        element("td", {}, score),
        ...cells.map((grade, step) => this.buildCell(grade, () => this.send("open", [row, step]))),
      ),
    );
    const head = element("thead", {}, element("tr", {}, ...headings));
    this.holder.replaceChildren(element("table", {}, head, element("tbody", {}, ...rows)));
  }

  /**
   * @param {Grade} grade
   * @param {() => void} onclick
   */
  buildCell({ text, note, isRight, opens }, onclick) {
    const className = isRight === null ? "" : isRight ? "lab-right" : "lab-wrong";
    const answer = opens ? element("button", { onclick, title: "Open their experiment" }, text) : text;
    return element("td", { className }, answer, element("small", {}, note));
  }

  destroy() {}
}
