// The review board: read a file, flag its lines or try fixes, and finish.

import { card, choice, field, fill, h, mainMove, move, spaced } from "./dom.js";
import { listing, markLines } from "./listing.js";
import { createScoreCard, part, percent, verdict, verdicts } from "./results.js";

function claim({ line, bug_type, fixed, failed_fixes }) {
  const passed = fixed || (failed_fixes ? false : undefined);
  const fix = { true: ", and the fix works", false: ", but the fix fails" }[passed] ?? "";
  return verdict(passed, `Line ${line}: ${spaced(bug_type)}${fix}`);
}

export function review(first, { rules, play }) {
  const code = listing("Code", first.code, "py");
  const rows = [...code.querySelectorAll(".line")];
  const line = h("input", { type: "number", min: 1, max: rows.length, required: true });
  const bugType = choice(rules.bug_types);
  const fix = h("textarea", { rows: 2, spellcheck: false, autocapitalize: "off" });
  const claims = h("div.body", {}, h("p.note", {}, "None yet."));
  const hint = "Paid when you finish: precision squared, times recall.";
  const score = createScoreCard("Step", first.max_steps, hint);

  function choose() {
    markLines(code, "chosen", [line.valueAsNumber]);
    fix.value = rows[line.valueAsNumber - 1]?.textContent.trimStart() ?? "";
  }
  line.oninput = choose;
  code.classList.add("pickable");
  rows.forEach((row, at) => {
    row.onclick = () => {
      line.value = at + 1;
      choose();
    };
  });

  function show(seen) {
    const { info, issues_found: issues } = seen;
    markLines(code, "flagged", issues.map((issue) => issue.line));
    if (issues.length) fill(claims, verdicts(issues.map(claim)));
    const figure = seen.reward.toFixed(3);
    const head = { step: seen.step_count, figure, done: seen.done, success: info.success };
    if (!seen.done) return score.show(head, h("p.note", {}, hint));
    const found = `Bugs found: ${info.bugs_found} of ${info.bugs_total}.`;
    score.show(
      head,
      part("Precision, squared", percent(info.precision ** 2), info.precision ** 2),
      part("× Recall", percent(info.recall), info.recall),
      h("p.note", {}, `${found} False flags: ${info.false_flags}.`),
    );
  }

  function aboutLine(action) {
    if (!line.reportValidity() || !bugType.reportValidity()) return;
    play({ line: line.valueAsNumber, bug_type: bugType.value, ...action }, show);
  }
  const submit = () => aboutLine({ action: "flag_bug" });
  return {
    title: first.filename,
    tags: [first.task_difficulty, first.task_id],
    description: `${first.description} ${first.task_description}`,
    work: card("File", h("span.note", {}, "Click a line, or type its number"), code),
    side: [
      card(
        "Review",
        null,
        h(
          "div.body.form",
          {},
          field("Line", line),
          field("Bug type", bugType),
          h("label.wide", {}, "The line, fixed (optional)", fix),
        ),
        h(
          "div.actions",
          {},
          mainMove("Flag", submit),
          move("Try the fix", () => aboutLine({ action: "suggest_fix", fix: fix.value })),
          move("Finish", () => play({ action: "finish" }, show)),
        ),
      ),
      score.element,
      card("Your claims", null, claims),
    ],
    submit,
    showAnswer: ({ bugs }) => markLines(code, "removed", bugs.map((bug) => bug.line)),
  };
}
