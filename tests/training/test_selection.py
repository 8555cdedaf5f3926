"""The sequence of distinct problems for a seed and filters."""

from operator import attrgetter

import pytest

import buglab
from buglab.training.selection import Selection, distinct


def ids(selection, count):
    return list(distinct(selection, count, attrgetter("problem_id")))


def test_a_larger_count_extends_a_smaller_one():
    assert ids(Selection(4), 300)[:7] == ids(Selection(4), 7)


def test_neighbouring_seeds_share_no_problem():
    assert not set(ids(Selection(0), 100)) & set(ids(Selection(1), 100))


def test_problems_that_differ_only_in_their_id_count_as_one(tiny_pack, monkeypatch):
    monkeypatch.setattr("buglab.training.selection.PATIENCE", 300)
    selection = Selection(pack=tiny_pack)
    assert len({selection.draw(index).problem_id for index in range(20)}) == 20
    assert len(set(distinct(selection, 3, attrgetter("buggy_code")))) == 3
    with pytest.raises(ValueError, match="only 3 distinct"):
        ids(selection, 4)


def test_the_curated_set_is_taken_whole_by_default():
    selection = Selection(9, source="curated", task_id="fix_logic_bug")
    expected = [p.problem_id for p in buglab.curated() if p.task_id == "fix_logic_bug"]
    assert sorted(ids(selection, selection.default_count(1000))) == sorted(expected)
