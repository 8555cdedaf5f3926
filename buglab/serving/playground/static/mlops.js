// The mlops board: read a run's artifacts, run checks, and submit a diagnosis.

import { card, choice, field, fill, h, mainMove, move, spaced, textInput } from "./dom.js";
import { listing } from "./listing.js";
import { createScoreCard, part, signed } from "./results.js";

const pretty = (value) => JSON.stringify(value, null, 2);

export function mlops(first, { rules, play }) {
  const artifacts = first.available_artifacts;
  const hint = "A first read or check pays a little. The diagnosis pays the rest.";
  const score = createScoreCard("Step", first.max_steps, hint);
  const caption = h("span.note");
  const viewer = h("div", {}, h("p.body.note", {}, "Open an artifact, or run a check."));
  const answers = {
    failure_category: choice(rules.categories),
    root_cause_file: choice(artifacts.map(({ name }) => name), String),
    root_cause_field: textInput({ placeholder: "One setting or call" }),
    proposed_fix: h("textarea", { rows: 2, placeholder: "A sentence or two" }),
  };
  let total = 0;

  function showReward(seen) {
    const { breakdown = {}, success } = seen.info;
    total += seen.reward;
    const figure = signed(seen.reward);
    const rest = Object.values(breakdown).reduce((left, earned) => left - earned, seen.info.score);
    score.show(
      { step: seen.step_count, figure, done: seen.done, success },
      Object.entries(breakdown).map(([name, earned]) =>
        part(spaced(name), signed(earned), earned / rules.weights[name]),
      ),
      Math.abs(rest) > 0.005 && part("Penalty and limits", signed(rest)),
      part("Episode so far", signed(total)),
      seen.messages.map((message) => h("p.note", {}, message)),
    );
  }

  function view(button, title, text, language) {
    for (const other of sources) other.setAttribute("aria-pressed", other === button);
    caption.textContent = title;
    fill(viewer, listing(title, text, language));
  }

  /** What was fetched once is shown again without a step, after the episode's end too. */
  function source(label, action, present) {
    const button = move(label, () =>
      play(action, (seen) => {
        button.onclick = () => view(button, ...present(seen.last_action_result));
        button.className = "opened";
        button.removeAttribute("aria-disabled");
        button.onclick();
        showReward(seen);
      }),
    );
    return button;
  }

  const reads = artifacts.map(({ name, description }) => {
    const action = { action_type: "query_artifact", artifact_name: name };
    const extension = name.split(".").at(-1);
    const button = source(name, action, ({ content }) => [name, content, extension]);
    return Object.assign(button, { title: description });
  });
  const checks = rules.checks.map((name) =>
    source(spaced(name), { action_type: "run_sanity_check", sanity_check_type: name }, (found) => [
      `${spaced(name)}: ${found.status}`,
      pretty(found),
      "json",
    ]),
  );
  const sources = [...reads, ...checks];

  function submit() {
    if (!Object.values(answers).every((control) => control.reportValidity())) return;
    const values = Object.entries(answers).map(([name, control]) => [name, control.value]);
    play({ action_type: "submit_diagnosis", ...Object.fromEntries(values) }, showReward);
  }

  const run = first.run_summary;
  const shelf = (label, buttons) =>
    h("div.shelf", {}, h("span.note", {}, label), h("div.row", {}, buttons));
  return {
    title: `${run.model} on ${run.dataset}`,
    tags: [first.task_id, `${run.rows} rows`, `${run.classes} classes`, `${run.epochs} epochs`],
    description: first.task_description,
    work: card(
      "Evidence",
      caption,
      h("div.body", {}, shelf("Artifacts", reads), shelf("Checks", checks)),
      viewer,
    ),
    side: [
      card(
        "Diagnosis",
        null,
        h(
          "div.body.form",
          {},
          field("Failure category", answers.failure_category),
          field("Root cause file", answers.root_cause_file),
          h("label.wide", {}, "Root cause field", answers.root_cause_field),
          h("label.wide", {}, "Proposed fix", answers.proposed_fix),
        ),
        h("div.actions", {}, mainMove("Submit diagnosis", submit)),
      ),
      score.element,
    ],
    submit,
  };
}
