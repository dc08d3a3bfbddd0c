"""Another engine's UCT on a nested list, through the Recorder."""

from math import log, sqrt
from random import Random

import pytest

import treeviz

TREE = [[[0.9, -1], [0.4, 0.2]], [[-0.6, -0.8], [1, 0.7]], [[0.1, -0.3], [-0.2, 0.3]]]


def record_uct(fault="", convention="minimax", says_before=True, budget=None):
    rng, statistics = Random(1), {}
    with treeviz.Recorder(convention=convention, budget=budget) as recorder, recorder.search(kind="mcts"):
        for simulation in range(400):
            path, tree = (), TREE
            while isinstance(tree, list):
                sign = 1 if len(path) % 2 == 0 or fault == "opponent helps" else -1

                def urge(move, path=path, sign=sign):
                    visits, total = statistics.get((*path, move), (0, 0))
                    return sign * total / visits + sqrt(log(statistics[path][0]) / visits) if visits else 9

                move = max(range(len(tree)), key=urge)
                path, tree = (*path, move), tree[move]
            reward = tree + rng.uniform(-0.1, 0.1)
            views = [-1 if convention == "negamax" and ply % 2 else 1 for ply in range(len(path) + 1)]
            if fault == "not negated":
                views = [1] * len(views)
            for ply, view in enumerate(views):
                visits, total = statistics.get(path[:ply], (0, 0))
                before = {"visits": visits, "total": view * total} if says_before else {}
                recorder.enter(path[ply - 1] if ply else None, **before)
            for ply, view in reversed(list(enumerate(views))):
                visits, total = statistics.get(path[:ply], (0, 0))
                is_struck = (simulation, ply) == (200, 1)
                visits += 2 if is_struck and fault == "counted twice" else 1
                total += 0 if is_struck and fault == "reward lost" else reward + (is_struck and fault == "reward off")
                statistics[path[:ply]] = visits, total
                recorder.exit(view * reward, visits=visits, total=view * total)
    return recorder.trace


@pytest.mark.parametrize("says_before", [True, False])
@pytest.mark.parametrize("convention", ["minimax", "negamax"])
def test_a_sound_search_passes_both_rules(convention, says_before):
    report = treeviz.check(record_uct(convention=convention, says_before=says_before))
    assert (report.findings, report.not_checked) == ([], [])


@pytest.mark.parametrize("budget", [{"plies": 1}, {"events": 501}, {"path": ("2",)}])
def test_a_budget_raises_no_error(budget):
    assert treeviz.check(record_uct(budget=treeviz.Budget(**budget))).findings == []


@pytest.mark.parametrize("says_before", [True, False])
@pytest.mark.parametrize(
    ("fault", "convention", "rule"),
    [
        ("opponent helps", "minimax", "mcts-perspective"),
        ("not negated", "negamax", "mcts-perspective"),
        ("counted twice", "minimax", "mcts-counts"),
        ("reward lost", "negamax", "mcts-counts"),
        ("reward off", "minimax", "mcts-counts"),
    ],
)
def test_a_fault_gives_one_finding(fault, convention, rule, says_before):
    assert [finding.rule for finding in treeviz.check(record_uct(fault, convention, says_before)).findings] == [rule]
