"""The mutator in docs/mutators.md works as printed."""

import re
from pathlib import Path

from buglab.mutation import load_mutators, mutants


def test_the_manuals_mutator_yields_its_examples(tmp_path):
    page = (Path(__file__).parents[2] / "docs/mutators.md").read_text(encoding="utf-8")
    (tmp_path / "mine.py").write_text(re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0])
    [mutator] = load_mutators(tmp_path)
    found = {code: [m.code for m in mutants(code, [mutator])] for code in mutator.examples}
    assert found == mutator.examples
