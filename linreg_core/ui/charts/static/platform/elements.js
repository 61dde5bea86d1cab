// Building elements. Text only ever enters the page as text nodes.

/**
 * `role` and names with a hyphen are set as attributes, and the rest as properties.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & { style?: string }
 *   & Record<`${"aria" | "data"}-${string}`, string>} [properties]
 * @param {...(Node | string)} children
 */
export function element(tag, properties, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (name.includes("-") || name === "role") node.setAttribute(name, String(value));
    else Reflect.set(node, name, value);
  }
  node.append(...children);
  return node;
}

/**
 * Leaves equal text alone, which spares the browser a layout on most frames.
 * @param {Node} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/**
 * Leaves equal choices alone, so that a new payload does not disturb an open menu.
 * @param {HTMLSelectElement} select
 * @param {[value: string, label: string][]} choices
 */
export function setChoices(select, choices) {
  const present = Array.from(select.options, (option) => [option.value, option.textContent]);
  if (JSON.stringify(present) === JSON.stringify(choices)) return;
  select.replaceChildren(...choices.map(([value, label]) => element("option", { value }, label)));
}

/**
 * Shows texts with a space between them. The style "lab-terms" lets a line break only at those spaces.
 * @param {HTMLElement} node
 * @param {string[]} pieces
 */
export function setPieces(node, pieces) {
  if (node.children.length !== pieces.length) {
    node.replaceChildren(...pieces.flatMap(() => [" ", element("span")]).slice(1));
  }
  pieces.forEach((piece, at) => setText(node.children[at], piece));
}

/**
 * @param {Blob} file
 * @param {string} name
 */
export function saveFile(file, name) {
  const link = element("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function prefersLessMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}
