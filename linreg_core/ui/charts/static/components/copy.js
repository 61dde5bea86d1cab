// A button that copies text, also on a plain http:// address, where browsers offer no `navigator.clipboard`.
import { element, setText } from "../platform/elements.js";
/** @import { CopyPayload } from "../bridge/payloads.js" */

export class CopyButton {
  root;
  button = element("button", { onclick: () => this.copy() });
  status = element("span", { role: "status" });
  text = "";

  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    root.append(element("div", { className: "lab-copy" }, this.button, this.status));
  }

  /** @param {CopyPayload} payload */
  update({ label, text }) {
    if (text !== this.text) setText(this.status, "");
    this.text = text;
    setText(this.button, label);
  }

  copy() {
    const field = this.root.appendChild(element("textarea", { value: this.text, readOnly: true }));
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    this.button.focus();
    setText(this.status, isCopied ? "Copied" : "The browser refused. Select the text and copy it yourself.");
  }

  destroy() {}
}
