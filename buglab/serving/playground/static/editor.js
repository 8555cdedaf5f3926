// A code editor: a transparent textarea over its highlighted text. Tab is left to the browser.

import { fill, h } from "./dom.js";
import { lineElements } from "./listing.js";

const INDENT = "    ";

export function createEditor(label, text) {
  const lines = h("div.lines.numbered", { "aria-hidden": true });
  const input = h("textarea", {
    "aria-label": label,
    wrap: "off",
    spellcheck: false,
    autocapitalize: "off",
  });
  input.setAttribute("autocorrect", "off");

  function draw() {
    fill(lines, lineElements(input.value, "py"));
    // It scrolls if the text outgrows it, which lasts until the lines below are drawn.
    input.scrollTo(0, 0);
  }

  // Unlike setting `value`, this keeps the undo history.
  const type = (typed) => document.execCommand("insertText", false, typed);
  const lineStart = () => input.value.slice(0, input.selectionStart).lastIndexOf("\n") + 1;

  function breakLine() {
    const before = input.value.slice(lineStart(), input.selectionStart);
    type(`\n${before.match(/^[ \t]*/)[0]}${before.trimEnd().endsWith(":") ? INDENT : ""}`);
  }

  function shift(inwards) {
    const { selectionStart, selectionEnd, value } = input;
    const start = lineStart();
    const end = `${value}\n`.indexOf("\n", Math.max(selectionStart, selectionEnd - 1));
    const old = value.slice(start, end);
    const shifted = inwards ? old.replace(/^/gm, INDENT) : old.replace(/^ {1,4}/gm, "");
    if (shifted === old) return;
    input.setSelectionRange(start, end);
    type(shifted);
    const caret = Math.max(start, selectionStart + shifted.length - old.length);
    if (selectionStart === selectionEnd) input.setSelectionRange(caret, caret);
    else input.setSelectionRange(start, start + shifted.length);
  }

  input.oninput = draw;
  input.onkeydown = (event) => {
    // AltGr, with which many keyboards type a bracket, arrives as Ctrl+Alt.
    if (input.readOnly || event.isComposing || event.altKey) return;
    const command = event.ctrlKey || event.metaKey;
    if (event.key === "Enter" && !command) breakLine();
    else if (command && ["[", "]"].includes(event.key)) shift(event.key === "]");
    else return;
    event.preventDefault();
  };

  const editor = {
    element: h("div.code", {}, h("div.sheet", {}, lines, input)),
    get text() {
      return input.value;
    },
    set text(value) {
      input.value = value;
      input.setSelectionRange(0, 0);
      draw();
    },
    lock() {
      input.readOnly = true;
    },
  };
  editor.text = text;
  return editor;
}

export const editorKeys = () => h("span.note.keys", {}, "Ctrl ] indents · Ctrl [ dedents");
