// Fetches and saves the file that a download button's press has prepared, or says beside the button why not.
import { element, saveFile, setText } from "../platform/elements.js";
/** @import { DownloadPayload } from "../bridge/payloads.js" */

const NOTICEABLE_MS = 600;
const PATIENCE_MS = 10_000;
const TRIES = 3;

/** Outlives the components: a button that is drawn again must not fetch its last file again. */
const fetched = new Set();

/**
 * The file, or the reason why there is none.
 * @param {string} address
 * @returns {Promise<Blob | string>}
 */
async function fetchFile(address) {
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    try {
      const response = await fetch(new URL(address, document.baseURI));
      if (response.ok) return await response.blob();
      // Any other refusal is a proxy's page of HTML.
      const isOurs = response.headers.get("content-type")?.startsWith("text/plain");
      return isOurs ? await response.text() : `The server answered with error ${response.status}.`;
    } catch {
      await new Promise((resume) => setTimeout(resume, 500 * attempt));
    }
  }
  return "The connection was lost. Press the button again.";
}

export class Download {
  status = element("span", { className: "lab-delivery", role: "status" });
  listening = new AbortController();
  /** @type {number[]} */
  timers = [];

  /** @param {HTMLElement} root */
  constructor(root) {
    root.append(this.status);
    /** @param {Event} event */
    const onClick = ({ target }) => {
      if (target instanceof Element && target.closest("button")) this.awaitOffer();
    };
    root.closest('[class*="st-key-download-"]')?.addEventListener("click", onClick, { signal: this.listening.signal });
  }

  awaitOffer() {
    this.say("");
    this.sayLater("Preparing…", NOTICEABLE_MS);
    this.sayLater("No answer from the server yet. If this stays, press the button again.", PATIENCE_MS);
  }

  /** @param {DownloadPayload} payload */
  async update({ address, fileName }) {
    if (!address || fetched.has(address)) return;
    fetched.add(address);
    this.say(this.status.textContent ? "Preparing…" : "");
    this.sayLater("Preparing…", NOTICEABLE_MS);
    const file = await fetchFile(address);
    if (typeof file === "string") {
      this.say(`Not downloaded. ${file}`);
      return;
    }
    this.say("");
    saveFile(file, fileName);
  }

  /** @param {string} text */
  say(text) {
    this.timers.splice(0).forEach(clearTimeout);
    setText(this.status, text);
  }

  /**
   * @param {string} text
   * @param {number} delay
   */
  sayLater(text, delay) {
    this.timers.push(setTimeout(() => setText(this.status, text), delay));
  }

  destroy() {
    this.listening.abort();
    this.say("");
  }
}
