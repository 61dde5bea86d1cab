// Holds the tab's recent work in session storage, as text that only the server reads. See ui/state/tab.py.
import { lacksUploadCookie } from "../platform/internals.js";
/** @import { KeeperPayload, Send } from "../bridge/payloads.js" */

const REPEAT_MS = 3000;
const PREFIX = "linreg-lab:";
const [SESSION, INDEX, FILE] = ["session", "index", "file:"].map((name) => PREFIX + name);

/** While this mark is on the page, its styles hide the request for a file that is about to come back. */
function markRestoring(/** @type {boolean} */ isRestoring) {
  document.documentElement.toggleAttribute("data-restoring", isRestoring);
}

/** Call as the page loads, before the server's first answer is shown. */
export function expectRestoring() {
  try {
    markRestoring(sessionStorage.getItem(INDEX) !== null);
  } catch {
    // Storage is switched off. The keeper tells the server so.
  }
}

function storedDigests() {
  return Object.keys(sessionStorage)
    .filter((key) => key.startsWith(FILE))
    .map((key) => key.slice(FILE.length));
}

export class Keeper {
  send;
  /** The last thing said to the server. Each message causes a rerun, and so another update. */
  said = "";
  saidAt = 0;
  retry = 0;

  /**
   * @param {HTMLElement} _root
   * @param {Send<"keeper">} send
   */
  constructor(_root, send) {
    this.send = send;
  }

  /** @param {KeeperPayload} payload */
  update(payload) {
    clearTimeout(this.retry);
    if (!payload.isFramed && lacksUploadCookie()) this.send("framed", true);
    try {
      const index = sessionStorage.getItem(INDEX);
      if (index === null || payload.isRestored || sessionStorage.getItem(SESSION) === payload.session) {
        markRestoring(false);
        this.store(payload);
      } else {
        this.retry = setTimeout(() => this.update(payload), REPEAT_MS);
        if (!this.isNews(`restore ${payload.session}`, REPEAT_MS)) return;
        markRestoring(true);
        const files = storedDigests().map((digest) => [digest, sessionStorage.getItem(FILE + digest)]);
        this.send("restore", { index, contents: Object.fromEntries(files) });
      }
    } catch {
      markRestoring(false);
      if (this.isNews(`unable ${payload.session}`, Infinity)) this.send("unable", true);
    }
  }

  /** @param {KeeperPayload} payload */
  store({ session, index, digests, contents }) {
    for (const digest of storedDigests()) if (!digests.includes(digest)) sessionStorage.removeItem(FILE + digest);
    sessionStorage.setItem(SESSION, session);
    sessionStorage.setItem(INDEX, index);
    for (const [digest, text] of Object.entries(contents)) sessionStorage.setItem(FILE + digest, text);
    const held = storedDigests();
    const lacking = digests.filter((digest) => !held.includes(digest));
    if (lacking.length && this.isNews(`resend ${lacking}`, REPEAT_MS)) this.send("resend", lacking);
  }

  /**
   * A message may be lost with the connection, so it counts as news again after a while.
   * @param {string} message
   * @param {number} repeatAfter Milliseconds.
   */
  isNews(message, repeatAfter) {
    if (message === this.said && performance.now() - this.saidAt < repeatAfter) return false;
    this.said = message;
    this.saidAt = performance.now();
    return true;
  }

  destroy() {
    clearTimeout(this.retry);
  }
}
