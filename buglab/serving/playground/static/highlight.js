// Cuts text into lines of coloured tokens. It takes broken code too, and changes no character.

const KEYWORDS =
  "and as assert async await break class continue def del elif else except finally for from " +
  "global if import in is lambda nonlocal not or pass raise return try while with yield";

const oneOf = (words) => String.raw`\b(?:${words.replaceAll(" ", "|")})\b`;
const quoted = (mark) => String.raw`${mark}(?:\\[^]|[^\\${mark}\n])*${mark}?`;
const tripled = (mark) => String.raw`${mark}{3}(?:\\[^]|[^\\])*?(?:${mark}{3}|\\?(?![^]))`;
const STRING = [tripled('"'), tripled("'"), quoted('"'), quoted("'")].join("|");
const NUMBER = String.raw`\b\d[\w.]*`;

function grammar(rules) {
  const groups = Object.entries(rules).map(([kind, pattern]) => `(?<${kind}>${pattern})`);
  return new RegExp(groups.join("|"), "gm");
}

const PYTHON = grammar({
  comment: "#[^\\n]*",
  string: `(?:\\b[rRbBfFuU]{1,2})?(?:${STRING})`,
  keyword: oneOf(KEYWORDS),
  constant: `${oneOf("True False None")}|${NUMBER}`,
  name: String.raw`\b\w+(?=\()`,
});
const DATA = grammar({
  name: String.raw`"[^"\n]*"(?=:)|^ *\w+(?=:)`,
  string: quoted('"'),
  constant: `${oneOf("true false null")}|${NUMBER}`,
});
const LOG = grammar({
  comment: String.raw`^[\d\-]+[ T][\d:.,]+`,
  rule: "^[=_]{3}.*",
  bad: `${oneOf("FAILED ERROR WARNING nan")}|^E .*`,
  string: oneOf("PASSED"),
});
const GRAMMARS = { py: PYTHON, json: DATA, yaml: DATA, log: LOG };

/** For each line, its [text, kind] pairs. `language` is a file's extension. */
export function tokenLines(text, language) {
  const lines = [[]];
  const add = (piece, kind) =>
    piece.split("\n").forEach((part, at) => {
      if (at) lines.push([]);
      if (part) lines.at(-1).push([part, kind]);
    });
  let end = 0;
  for (const match of language in GRAMMARS ? text.matchAll(GRAMMARS[language]) : []) {
    add(text.slice(end, match.index));
    add(match[0], Object.keys(match.groups).find((kind) => match.groups[kind]));
    end = match.index + match[0].length;
  }
  add(text.slice(end));
  return lines;
}
