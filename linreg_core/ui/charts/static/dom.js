// Building elements and writing numbers. Text only ever enters the page as text nodes.

const RELIABLE_DIGITS = 12;

export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export const option = (value, label) => element("option", { value }, label);

/** Plotly reads HTML in its labels. */
export const plotlyText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** Writes numbers as `number_text` in words.py does. */
export function numberText(value, digits = 4) {
  if (!Number.isFinite(value)) return "∞";
  const [mantissa, exponent] = Math.abs(value).toExponential(Math.max(digits, RELIABLE_DIGITS) - 1).split("e");
  const size = Number(`${Math.round(Number(`${mantissa}e${digits - 1}`))}e${exponent - digits + 1}`);
  let text = String(size);
  if (size >= 1e4 && size < Math.min(1e15, 10 ** (digits + 4)))
    text = text.replace(/(?<!\.\d*)\B(?=(\d{3})+(?!\d))/g, ",");
  else if (size >= 1e4 || (size && size < 1e-4)) text = size.toExponential().replace("+", "");
  return value < 0 && size ? `−${text}` : text;
}

/** Writes an equation as `Equation.write` in model.py does, with at most `limit` terms. */
export function equation({ target, labels, reach, hasIntercept }, numbers, limit = Infinity) {
  const order = [...labels.keys()].slice(1, limit + 1);
  let text = "";
  for (const at of hasIntercept ? [...order, 0] : order) {
    if (!at && labels.length > limit + 1) text += " + …";
    const sign = numbers[at] < 0 ? (text ? " − " : "−") : text && " + ";
    const size = Math.abs(numbers[at]);
    const digits = Math.min(15, 4 + Math.ceil(Math.log10(Math.max((size * reach[at]) / 2, 1))));
    text += `${sign}${numberText(size, digits)}${at ? "·" : ""}${labels[at]}`;
  }
  return `${target} = ${text}`;
}

export function dot(row, parameters) {
  let sum = 0;
  for (let at = 0; at < row.length; at++) sum += row[at] * parameters[at];
  return sum;
}

/** The row of a history at a position that may lie between two frames. */
export function between(rows, position) {
  const before = Math.min(Math.floor(position), rows.length - 1);
  const share = position - before;
  const next = rows[before + 1];
  return next && share ? rows[before].map((value, at) => value + share * (next[at] - value)) : rows[before];
}
