// Follows a slider's handle while it is dragged. The server trains a run for every notch, ahead of the need.
import { unpack } from "../bridge/unpack.js";
import { sliderAt } from "../platform/internals.js";
/** @import { Preview, Previews } from "../bridge/payloads.js" */

const ANSWER_MS = 3000; // after the release, how long the last picture waits for its run

export class SliderDrag {
  /** @type {Record<string, string>} By setting, where to fetch its runs. */
  addresses = {};
  /** @type {Map<string, Previews | undefined>} By address. Undefined while on its way. */
  fetched = new Map();
  listening = new AbortController();
  /** The notch on show, or "". */
  shown = "";
  isDragging = false;
  timer = 0;
  show;

  /** @param {(preview: Preview | undefined, notch: string) => void} show Without a preview, it shows the real run. */
  constructor(show) {
    this.show = show;
    const options = { signal: this.listening.signal, capture: true };
    addEventListener("pointerover", (event) => this.fetchRuns(sliderAt(event.target)?.setting), options);
    addEventListener("pointerdown", (event) => this.follow(event), options);
  }

  /** @param {Record<string, string>} addresses Those of the payload that has just been drawn. */
  update(addresses) {
    this.addresses = addresses;
    for (const address of this.fetched.keys()) {
      if (!Object.values(addresses).includes(address)) this.fetched.delete(address);
    }
    clearTimeout(this.timer);
    this.shown = "";
  }

  /** @param {string | undefined} setting */
  fetchRuns(setting) {
    const address = setting && this.addresses[setting];
    if (!address) return undefined;
    if (!this.fetched.has(address)) {
      this.fetched.set(address, undefined);
      fetch(new URL(address, document.baseURI))
        .then(async (response) => {
          if (!response.ok || !this.fetched.has(address)) return;
          this.fetched.set(address, /** @type {Previews} */ (/** @type {unknown} */ (unpack(await bytesOf(response)))));
        })
        .catch(() => {}); // the picture then changes on release, as it does for a large job
    }
    return this.fetched.get(address);
  }

  /** @param {PointerEvent} press */
  follow(press) {
    const slider = sliderAt(press.target);
    if (!slider || this.isDragging) return;
    const [first, released] = [slider.notch(), new AbortController()];
    let hasMoved = false;
    const look = () => {
      if (!this.isDragging) return;
      const [notch, runs] = [slider.notch(), this.fetchRuns(slider.setting)];
      hasMoved ||= notch !== first;
      if (hasMoved && runs && notch !== this.shown) {
        this.shown = notch;
        this.show(runs.byNotch[notch], notch);
      }
      requestAnimationFrame(look);
    };
    const onRelease = () => {
      released.abort();
      this.isDragging = false;
      // Back on the first notch there will be no new run.
      if (this.shown) this.timer = setTimeout(() => this.show(undefined, ""), slider.notch() === first ? 0 : ANSWER_MS);
      this.shown = "";
    };
    for (const type of ["pointerup", "pointercancel"]) addEventListener(type, onRelease, { signal: released.signal });
    clearTimeout(this.timer);
    this.isDragging = true;
    look();
  }

  destroy() {
    this.isDragging = false;
    clearTimeout(this.timer);
    this.listening.abort();
  }
}

/** @param {Response} response */
async function bytesOf(response) {
  return new Uint8Array(await response.arrayBuffer());
}
