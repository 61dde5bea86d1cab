// Has TypeScript check real payloads against payloads.d.ts, and prints each disagreement on a line.
// tests/test_javascript.py runs it: node check-payloads.js DECLARATIONS < MOUNTS
// MOUNTS is a JSON list of { data: packed bytes in base64, events: the names that Python listens for }.
import { Buffer } from "node:buffer";
import { dirname, join } from "node:path";
import { argv, stdin } from "node:process";
import { json } from "node:stream/consumers";

import ts from "typescript";

import { unpack } from "../../linreg_core/ui/charts/static/bridge/unpack.js";

/** TypeScript source with the same type as `value`. */
function literal(value) {
  if (value instanceof Float64Array) return "vector";
  if (typeof value === "number") return "0";
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (!Array.isArray(value)) {
    return `{${Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${literal(item)}`)}}`;
  }
  const items = value.map(literal);
  // A short list may be declared as a tuple, so it keeps its length. A long one needs each kind of item only once.
  return `[${items.length > 4 ? [...new Set(items)] : items}]`;
}

/** A module that assigns each payload, and the names of each kind's events, to a constant of the declared type. */
function moduleText(mounts) {
  const lines = ['import type { Events, Payloads } from "./payloads.js";', "declare const vector: Float64Array;"];
  const eventsByKind = {};
  const payloads = mounts.map(({ data }) => unpack(Buffer.from(data, "base64")));
  for (const [at, payload] of payloads.entries()) {
    const { events } = mounts[at];
    const points = payloads.find(({ kind, id }) => kind === "points" && id === payload.scene?.pointsId);
    if (points) Object.assign(payload.scene, { cloud: points.cloud, terms: points.terms });
    lines.push(`const payload${at}: Payloads["${payload.kind}"] = ${literal(payload)};`);
    eventsByKind[payload.kind] ??= {};
    for (const name of events) eventsByKind[payload.kind][name] = true;
  }
  // TypeScript lets an empty object type take any key, which would hide an undeclared event.
  lines.push("type Names<T> = keyof T extends never ? Record<string, never> : Record<keyof T, true>;");
  lines.push(`const events: { [K in keyof Payloads]: Names<Events[K]> } = ${literal(eventsByKind)};`);
  return lines.join("\n");
}

function descendants(node, isWanted) {
  const found = isWanted(node) ? [node] : [];
  ts.forEachChild(node, (child) => {
    found.push(...descendants(child, isWanted));
  });
  return found;
}

/** An optional or nullable key that Python never fills would pass the type check, so those are looked for here. */
function neverFilled(checker, declarations, payloads) {
  const filled = new Set();
  for (const { parent, name, initializer } of descendants(payloads, ts.isPropertyAssignment)) {
    if (initializer.kind === ts.SyntaxKind.NullKeyword) continue;
    const declared = checker.getContextualType(parent)?.getNonNullableType().getProperty(name.text);
    for (const signature of declared?.declarations ?? []) filled.add(signature);
  }
  const mayBeEmpty = ({ questionToken, type }) => questionToken || /\| null$/.test(type.getText());
  return descendants(declarations, ts.isPropertySignature)
    .filter((signature) => mayBeEmpty(signature) && !filled.has(signature))
    .map(({ parent, name }) => `${parent.name?.text}.${name.text} is declared, but no payload has it.`);
}

const declarationsPath = argv[2];
const payloadsPath = join(dirname(declarationsPath), "sent.ts"); // exists only in memory
const source = moduleText(await json(stdin));

const options = { strict: true, noEmit: true, lib: ["lib.es2022.d.ts"], types: [] };
const host = ts.createCompilerHost(options);
const { readFile } = host;
host.readFile = (path) => (path.endsWith("/sent.ts") ? source : readFile(path));
const program = ts.createProgram([payloadsPath, declarationsPath], options, host);

const errors = ts.getPreEmitDiagnostics(program).map(({ messageText }) => {
  return ts.flattenDiagnosticMessageText(messageText, " ");
});
const [declarations, payloads] = [declarationsPath, payloadsPath].map((path) => program.getSourceFile(path));
for (const line of new Set([...errors, ...neverFilled(program.getTypeChecker(), declarations, payloads)])) {
  console.log(line);
}
