// A button that copies text, also on a plain http:// address, where browsers offer no `navigator.clipboard`.
import { element, setText } from "./dom.js";

export class CopyButton {
  constructor(root) {
    this.root = root;
    this.button = element("button", { onclick: () => this.copy() });
    this.status = element("span", { role: "status" });
    root.append(element("div", { className: "lab-copy" }, this.button, this.status));
  }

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
