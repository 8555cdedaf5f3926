// The edit board: replace one function at a time, and watch the tests.

import { card, field, fill, h, mainMove, move, select } from "./dom.js";
import { createEditor, editorKeys } from "./editor.js";
import { listing } from "./listing.js";
import { createScoreCard, part, signed, testList } from "./results.js";

const OUTCOMES = /^\S+::test_\d+ (PASSED|FAILED)$/gm;

export async function edit(first, { rules, play, episode }) {
  const drafts = new Map(Object.entries(await episode.functions()));
  const chooser = select([...drafts.keys()], {}, String);
  let name = chooser.value;
  const editor = createEditor("Code", drafts.get(name));
  chooser.onchange = () => {
    drafts.set(name, editor.text);
    name = chooser.value;
    editor.text = drafts.get(name);
  };
  const hint = "Every step has a cost. A test that newly passes pays, and so does passing them all.";
  const score = createScoreCard("Step", first.max_steps, hint);
  const [module, output, tests] = [h("div"), h("div"), h("div.body")];
  let total = 0;

  function showWorkspace(seen) {
    fill(module, listing("Module", seen.code, "py"));
    fill(output, listing("Test output", seen.last_test_output, "log"));
    // A refused edit runs no test, so the last results still hold.
    if (seen.info.applied === false) return;
    const outcomes = [...seen.last_test_output.matchAll(OUTCOMES)];
    const passed = (at) => outcomes[at][1] === "PASSED";
    const cases = seen.test_cases.map((test, at) => ({ ...test, passed: passed(at) }));
    fill(tests, testList(seen.entry_point, cases));
  }

  function show(seen) {
    const { applied, error, success } = seen.info;
    const broken = applied === false ? rules.broken_code : 0;
    const bonus = success ? rules.all_pass : 0;
    const hidden = !success && seen.tests_passed === seen.tests_total;
    total += seen.reward;
    score.show(
      { step: seen.step_count, figure: signed(seen.reward), done: seen.done, success },
      part("The step", signed(rules.step)),
      applied && part("Tests mended or broken", signed(seen.reward - rules.step - bonus)),
      broken && part("Broken code, not applied", signed(broken)),
      bonus && part("Every test passes", signed(bonus)),
      part("Episode so far", signed(total)),
      seen.done && part("Score", seen.info.score.toFixed(2), seen.info.score),
      error && h("p.detail", {}, error),
      hidden && h("p.note", {}, "Hidden tests still fail; see the test output."),
    );
    showWorkspace(seen);
  }

  const submit = () =>
    play({ type: "edit_function", function_name: name, new_code: editor.text }, show);
  const runTests = () => play({ type: "run_tests" }, show);
  const [title, ...description] = first.description.split(": ");
  showWorkspace(first);
  return {
    title,
    tags: [first.task_id],
    description: description.join(": "),
    work: [
      card(
        "Edit",
        [field("Function", chooser), editorKeys()],
        editor.element,
        h("div.actions", {}, mainMove("Apply edit", submit), move("Run tests", runTests)),
      ),
      card("The module as it stands", null, module),
    ],
    side: [score.element, card("Tests", null, tests), card("Test output", null, output)],
    submit,
    lock: editor.lock,
  };
}
