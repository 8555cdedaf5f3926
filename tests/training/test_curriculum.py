"""The policies, and how a curriculum takes results."""

import random
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import buglab
from buglab import Curriculum

PASS, FAIL, MIXED = [True] * 8, [False] * 8, [True, False] * 4


def play(curriculum, count, outcomes):
    problems = []
    for _ in range(count):
        problems.append(problem := curriculum.next_problem())
        curriculum.record(problem, outcomes(problem))
    return problems


def shares(curriculum, by="tier"):
    return {row.name: row.share for row in curriculum.rows(by)}


def ids(curriculum, count=10):
    return [next(curriculum).problem_id for _ in range(count)]


def test_a_seed_fixes_the_problems_and_neighbouring_seeds_share_none():
    assert ids(Curriculum(seed=1)) == ids(Curriculum(seed=1))
    assert not set(ids(Curriculum(seed=1))) & set(ids(Curriculum(seed=2)))


def test_an_id_rebuilds_its_problem_in_a_process_without_the_curriculum():
    problem = play(Curriculum(), 20, lambda p: MIXED if p.difficulty == "hard" else PASS)[-1]
    script = (
        "import sys, buglab; buglab.Curriculum; print(buglab.load(sys.argv[1]).buggy_code, end='');"
        "assert not {'openenv', 'libcst', 'hypothesis', 'matplotlib'} & set(sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script, problem.problem_id])
    assert printed.decode() == problem.buggy_code


def test_the_uniform_policy_draws_as_generate_does():
    drawn = Counter(buglab.generate(seed).category for seed in range(600))
    for name, share in shares(Curriculum("uniform"), "category").items():
        assert share == pytest.approx(drawn[name] / 600, abs=0.045)


def test_filters_hold_for_every_problem():
    curriculum = Curriculum(task_id="fix_logic_bug", category="off_by_one", split="all")
    problems = play(curriculum, 20, lambda problem: MIXED)
    assert {(p.task_id, p.category) for p in problems} == {("fix_logic_bug", "off_by_one")}


def test_staged_climbs_while_problems_are_solved_and_falls_while_they_are_not():
    curriculum = Curriculum("staged", window=3)
    tiers = [p.difficulty for p in play(curriculum, 12, lambda problem: True)]
    assert tiers == ["easy"] * 3 + ["medium"] * 3 + ["hard"] * 6
    tiers = [p.difficulty for p in play(curriculum, 12, lambda problem: False)]
    assert tiers == ["hard"] * 3 + ["medium"] * 3 + ["easy"] * 6


def test_staged_stays_at_a_tier_that_is_solved_half_the_time():
    curriculum = Curriculum("staged", window=3)
    play(curriculum, 20, lambda problem: PASS if problem.difficulty == "easy" else MIXED)
    assert curriculum.tier == "medium"


def test_staged_keeps_to_the_tiers_of_its_task():
    assert Curriculum("staged", task_id="fix_algorithm_bug").tier == "medium"


def test_late_results_from_an_easier_tier_do_not_promote_again():
    curriculum = Curriculum("staged", window=2)
    easy = [next(curriculum) for _ in range(8)]
    for problem in easy:
        curriculum.record(problem, PASS)
        next(curriculum)
    assert curriculum.tier == "medium"


@pytest.mark.parametrize("tier", ["easy", "medium", "hard"])
def test_adaptive_favours_the_tier_with_mixed_groups(tier):
    curriculum = Curriculum()
    play(curriculum, 60, lambda p: MIXED if p.difficulty == tier else PASS)
    assert shares(curriculum)[tier] > 0.85


def test_adaptive_favours_the_category_with_mixed_groups():
    curriculum = Curriculum(difficulty="medium")
    play(curriculum, 200, lambda p: MIXED if p.category == "off_by_one" else FAIL)
    assert shares(curriculum, "category")["off_by_one"] > 0.85


def test_adaptive_favours_the_mutator_with_mixed_groups():
    curriculum = Curriculum(difficulty="easy", category="comparison_error")
    before = shares(curriculum, "mutator")
    wanted = sorted(before, key=before.get)[-2]
    play(curriculum, 200, lambda p: MIXED if p.bugs[0].mutator == wanted else PASS)
    assert shares(curriculum, "mutator")[wanted] > 0.85


def test_half_solved_is_not_mixed_if_each_group_agrees():
    curriculum, luck = Curriculum(), random.Random(0)
    rare = [True] + [False] * 7
    play(curriculum, 80, lambda p: rare if p.difficulty == "hard" else luck.choice([PASS, FAIL]))
    assert shares(curriculum)["hard"] > 0.85


def test_single_rollouts_steer_by_solve_rate():
    curriculum, luck = Curriculum(), random.Random(0)
    chance = {"easy": 1, "medium": 0.5, "hard": 0}
    play(curriculum, 200, lambda problem: luck.random() < chance[problem.difficulty])
    assert shares(curriculum)["medium"] > 0.8


def test_a_tier_that_was_given_up_is_found_again():
    curriculum = Curriculum(half_life=50)
    play(curriculum, 100, lambda p: MIXED if p.difficulty == "easy" else FAIL)
    assert shares(curriculum)["hard"] < 0.1
    play(curriculum, 200, lambda p: MIXED if p.difficulty == "hard" else PASS)
    assert shares(curriculum)["hard"] > 0.8


def test_exploring_goes_to_the_stalest():
    curriculum = Curriculum(difficulty="easy", category="comparison_error", explore=1, half_life=5)
    even = shares(curriculum, "mutator")
    older, newer = play(curriculum, 2, lambda problem: PASS)
    while newer.bugs[0].mutator == older.bugs[0].mutator:
        older, (newer,) = newer, play(curriculum, 1, lambda problem: PASS)
    boost = {name: share / even[name] for name, share in shares(curriculum, "mutator").items()}
    assert boost[newer.bugs[0].mutator] < boost[older.bugs[0].mutator] < max(boost.values())


@pytest.mark.parametrize("policy", ["adaptive", "staged"])
def test_results_one_by_one_in_any_order_equal_whole_groups_in_order(policy):
    orderly, chaotic = Curriculum(policy, half_life=20), Curriculum(policy, half_life=20)
    luck = random.Random(0)
    drawn = ids(orderly, 40)
    assert drawn == ids(chaotic, 40)
    groups = {problem_id: luck.choice([PASS, PASS, PASS, MIXED, FAIL]) for problem_id in drawn}
    for problem_id, group in groups.items():
        orderly.record(problem_id, group)
    singles = [(problem_id, solved) for problem_id, group in groups.items() for solved in group]
    luck.shuffle(singles)
    for single in singles:
        chaotic.record(*single)
    assert shares(chaotic, "mutator") == pytest.approx(shares(orderly, "mutator"))
    assert str(chaotic) == str(orderly)
    assert ids(chaotic) == ids(orderly)


def test_results_that_lag_by_many_half_lives_still_steer():
    curriculum = Curriculum(half_life=30)
    problems = [next(curriculum) for _ in range(400)]
    for problem in problems[:60]:
        curriculum.record(problem, MIXED if problem.difficulty == "hard" else PASS)
    assert shares(curriculum)["hard"] > 0.8


def test_a_result_counts_after_its_problem_is_forgotten():
    curriculum = Curriculum(memory=2)
    curriculum.record(ids(curriculum)[0], MIXED)
    assert sum(row.rollouts for row in curriculum.rows()) == 8


def test_a_recovery_turns_one_failure_into_a_solve():
    curriculum = Curriculum(difficulty="easy")
    problem = next(curriculum)
    curriculum.record(problem, [False, False])
    seen = []
    for _ in range(3):
        curriculum.record_recovery(problem)
        seen += [(row.rollouts, row.solve_rate, row.mixed_rate) for row in curriculum.rows()]
    assert seen == [(2, 0.5, 1), (2, 1, 0), (2, 1, 0)]


def test_reports_are_outcomes():
    curriculum = Curriculum(difficulty="easy")
    problem = next(curriculum)
    replies = [problem.reference_code, problem.buggy_code]
    curriculum.record(problem, (buglab.grade(problem, reply) for reply in replies))
    assert curriculum.table().splitlines() == [
        "tier  problems  rollouts    solved     mixed      next",
        "easy         1         2       50%      100%      100%",
    ]


def test_threads_lose_no_draw_and_no_result():
    curriculum = Curriculum()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(lambda _: play(curriculum, 10, lambda problem: MIXED), range(8)))
    assert (curriculum.draws, sum(row.rollouts for row in curriculum.rows())) == (80, 640)


@pytest.mark.parametrize("outcomes", [0.5, "yes", None, [True, 0.73], float("nan"), [[True]]])
def test_a_reward_is_refused_as_an_outcome_and_changes_nothing(outcomes):
    curriculum = Curriculum()
    problem = next(curriculum)
    before = curriculum.to_json()
    with pytest.raises(ValueError, match="record `solved`"):
        curriculum.record(problem, outcomes)
    assert curriculum.to_json() == before


def test_a_problem_that_it_could_not_draw_is_refused():
    with pytest.raises(ValueError, match="leaves out"):
        Curriculum(difficulty="easy").record(buglab.generate(0, difficulty="hard"), True)
    with pytest.raises(ValueError, match="unknown problem_id"):
        Curriculum().record("v1-nothing", True)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"policy": "greedy"}, "'adaptive', 'staged' or 'uniform'"),
        ({"difficulty": "epic"}, "'easy', 'medium' or 'hard'"),
        ({"seed": "7"}, "seed must be an integer"),
        ({"group_size": 1}, "group_size 1"),
        ({"explore": float("nan")}, "explore nan"),
        ({"promote": 0.1}, "demote must be below promote"),
        ({"task_id": "optimize_and_fix", "difficulty": "easy"}, "It offers"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        Curriculum(**options)


def test_the_plot_shows_each_tiers_solve_rate(tmp_path):
    pytest.importorskip("matplotlib")
    curriculum = Curriculum("uniform")
    play(curriculum, 16, lambda p: {"easy": PASS, "medium": MIXED, "hard": FAIL}[p.difficulty])
    figure = curriculum.plot(tmp_path / "run.png")
    rates = {line.get_label(): list(line.get_ydata()) for line in figure.axes[1].lines}
    assert rates == {"easy": [1], "medium": [0.5], "hard": [0]}
    assert (tmp_path / "run.png").read_bytes().startswith(b"\x89PNG")
