// The repair board: edit the whole program, and submit it up to three times.

import { card, fill, h, mainMove } from "./dom.js";
import { createEditor, editorKeys } from "./editor.js";
import { createScoreCard, part, percent, signed, testList, verdict, verdicts } from "./results.js";

/** Feedback has a summary, a line for each test, any counterexample, and one for each fault. */
function splitFeedback({ feedback, visible_results, quality_checks }) {
  const [summary, ...lines] = feedback.split("\n");
  const faults = quality_checks.filter((check) => !check.passed).length;
  return [summary, lines.slice(visible_results.length, lines.length - faults).join("\n")];
}

export function repair(first, { rules, play }) {
  const editor = createEditor("Code", first.buggy_code);
  const hint = "Fix the code so that it does what its docstrings say. Hidden tests count too.";
  const score = createScoreCard("Attempt", first.max_attempts, hint);
  const tests = h("div.body", {}, testList(first.entry_point, first.test_cases));
  const quality = h("div.body", {}, h("p.note", {}, "Checked when you submit."));

  function show(seen) {
    const forTests = rules.tests * seen.test_score;
    const forQuality = rules.quality * seen.quality_score;
    const bonus = seen.reward - forTests - forQuality;
    const [summary, counterexample] = splitFeedback(seen);
    score.show(
      { step: seen.attempt, figure: seen.reward.toFixed(2), done: seen.done, success: seen.solved },
      part(`Tests ${percent(seen.test_score)} × ${rules.tests}`, signed(forTests), seen.test_score),
      part(
        `Quality ${percent(seen.quality_score)} × ${rules.quality}`,
        signed(forQuality),
        seen.quality_score,
      ),
      bonus > 1e-9 && part("Beat the last attempt", signed(bonus)),
      h("p.note", {}, summary, ` Progress: ${seen.progress.toFixed(2)}.`),
    );
    const cases = seen.visible_results.length ? seen.visible_results : first.test_cases;
    fill(tests, testList(first.entry_point, cases), counterexample && h("pre", {}, counterexample));
    const checks = seen.quality_checks.map((one) => verdict(one.passed, one.name, one.message));
    fill(quality, checks.length ? verdicts(checks) : h("p.note", {}, "Not checked."));
  }

  const submit = () => play({ fixed_code: editor.text }, show);
  quality.classList.add("compact");
  return {
    title: first.title,
    tags: [first.difficulty, first.category],
    description: first.description,
    work: card(
      "Program",
      editorKeys(),
      editor.element,
      h("div.actions", {}, mainMove("Submit", submit)),
    ),
    side: [score.element, card("Tests", null, tests), card("Quality", null, quality)],
    submit,
    lock: editor.lock,
  };
}
