"""Verifies a curated problem: fixed bugs, with the given examples as its visible tests."""

from itertools import combinations, pairwise

from buglab.errors import ProgramError
from buglab.packs.freeze.bench import Bench
from buglab.packs.lock import BugSet, FrozenBug
from buglab.packs.render import splice
from buglab.sandbox import Code
from buglab.taxonomy import Difficulty

MAX_VISIBLE = 5


def planted_set(bench: Bench, difficulty: Difficulty, visible: tuple[int, ...]) -> BugSet:
    """The set of all the subject's flaws. `visible` holds positions among the showable cases."""
    flaws = bench.subject.flaws

    def code_with(bugs: tuple[FrozenBug, ...]) -> Code:
        try:
            return Code(splice(bench.subject.code, [part for bug in bugs for part in bug.splices]))
        except SyntaxError as error:
            raise ProgramError(f"the buggy code does not parse: {error}") from error

    spans = sorted(part[:2] for flaw in flaws for part in flaw.splices)
    if any(first[1] > second[0] for first, second in pairwise(spans)):
        raise ProgramError("two flaws share a line")
    subsets = [bugs for size in range(len(flaws)) for bugs in combinations(flaws, size + 1)]
    for bugs in subsets:
        bench.search(code_with(bugs))
    shown = {bench.selection.showable[at] for at in visible}
    missed = False
    for bugs in subsets:
        failures = bench.failures(code_with(bugs))
        if failures is None or not failures.cases:
            lines = ", ".join(str(bug.splices[-1].start + 1) for bug in bugs)
            raise ProgramError(f"the flaw on line {lines} fails no test, or only by time or memory")
        missed |= len(bugs) == 1 and not failures.cases & shown
    assert failures is not None
    if not failures.cases & shown:
        raise ProgramError("the buggy code passes every example")
    if len(flaws) > 1 and not missed:
        raise ProgramError("one of several flaws must pass all the examples on its own")
    witnesses, baseline = bench.witnesses(failures.cases), bench.baseline(failures.cases)
    return BugSet(tuple(range(len(flaws))), difficulty, witnesses, baseline)
