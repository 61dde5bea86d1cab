// Clicks that set rows aside or bring them back.
/** @import { Click } from "./payloads.js" */

/** Streamlit keeps only the newest of several quick events, so each one repeats the clicks still unanswered. */
export class RowClicks {
  /** @type {Map<number, boolean>} By row number, whether it is to be set aside. */
  unanswered = new Map();
  send;

  /** @param {(clicks: Click[]) => void} send */
  constructor(send) {
    this.send = send;
  }

  /**
   * @param {number} row
   * @param {boolean} isAside As the server last had it.
   * @returns Whether it is now to be set aside.
   */
  toggle(row, isAside) {
    const wanted = !(this.unanswered.get(row) ?? isAside);
    this.unanswered.set(row, wanted);
    this.send([...this.unanswered]);
    return wanted;
  }

  /** @param {(row: number) => boolean | undefined} isAside As the server has it now; undefined if it is not shown. */
  answer(isAside) {
    for (const [row, wanted] of this.unanswered) {
      if ((isAside(row) ?? wanted) === wanted) this.unanswered.delete(row);
    }
  }
}
