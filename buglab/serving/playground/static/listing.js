// Shows code, data and diffs, read-only.

import { h } from "./dom.js";
import { tokenLines } from "./highlight.js";

export function lineElements(text, language) {
  const token = ([part, kind]) => (kind ? h(`span.${kind}`, {}, part) : part);
  return tokenLines(text, language).map((tokens) => h("div.line", {}, tokens.map(token)));
}

const frame = (label, lines) =>
  h("div.code", { tabIndex: 0, role: "group", "aria-label": label }, lines);

export function listing(label, text, language) {
  const lines = lineElements(text.replace(/\n$/, ""), language);
  return frame(label, h(language === "log" ? "div.lines.log" : "div.lines.numbered", {}, lines));
}

/** Gives the class `mark` to these lines of a listing, counted from 1, and to no others. */
export function markLines(code, mark, numbers) {
  code.querySelectorAll(".line").forEach((line, at) => {
    line.classList.toggle(mark, numbers.includes(at + 1));
  });
}

export function diffListing(diff) {
  const kinds = { "+": ".added", "-": ".removed", "@": ".comment" };
  const lines = diff.replace(/\n$/, "").split("\n").slice(2);
  const elements = lines.map((line) => h(`div.line${kinds[line[0]] ?? ""}`, {}, line));
  return frame("Diff", h("div.lines", {}, elements));
}
