"""What a captured trace holds."""

import json

import pytest

import treeviz
from capture.tracing import HERE, SEARCH, traced, write

NIM = """
def negamax(heaps, alpha, beta):
    if not any(heaps):
        return -1, None
    best, choice = -2, None
    for heap in range(len(heaps)):
        for take in range(1, heaps[heap] + 1):
            rest = heaps[:heap] + (heaps[heap] - take,) + heaps[heap + 1:]
            score = -negamax(rest, -beta, -alpha)[0]
            if score > best:
                best, choice = score, (heap, take)
            alpha = max(alpha, score)
            if alpha >= beta:
                return best, choice
    return best, choice

print(negamax((3, 1), -1, 1))
"""


def test_the_textbook_tree_is_recorded_event_by_event(tmp_path):
    trace = traced(write(tmp_path, SEARCH, "search(TREE, True)")).report.trace
    events = [(event.kind, event.move, event.side, event.value) for event in trace.search().events()]
    assert events[6:11] == [
        ("ENTER", "1", "min", None),
        ("LEAF", "0", "max", 2),
        ("PRUNED", "1", "min", None),
        ("PRUNED", "2", "min", None),
        ("EXIT", None, "min", 2),
    ]
    assert (trace.value, trace.totals.nodes, trace.totals.pruned, trace.totals.cutoffs) == (3, 11, 2, 2)
    opening = trace.search().event(6)
    assert (opening.alpha, opening.beta, opening.position.split("\n")[0]) == (3, 99, "node = [2, 4, 6]")
    assert "search(child" in trace.catalogue.sources[opening.site.file][opening.site.line]


def test_negamax_keeps_its_own_numbers_and_nested_loops_give_moves_of_two_parts(tmp_path):
    trace = traced(write(tmp_path, NIM)).report.trace
    assert (trace.move, trace.value, trace.search().info["convention"]) == ("(0, 2)", 1, "negamax")
    replies = [event for event in trace.search().events() if event.ply == 1]
    assert [(event.kind, event.move) for event in replies if event.kind in ("ENTER", "PRUNED")] == [
        ("ENTER", "(0, 1)"),
        ("ENTER", "(0, 2)"),
        ("PRUNED", "(0, 3)"),
        ("PRUNED", None),
    ]
    assert [(event.value, event.sign) for event in replies if event.kind == "EXIT"] == [(1, -1), (-1, -1)]


def test_a_generator_of_moves_is_never_drained(tmp_path):
    source = SEARCH.replace("in node:", "in lazily(node):")
    lazily = "def lazily(items):\n    for item in items:\n        print(item)\n        yield item"
    ran = traced(write(tmp_path, source, lazily, "search(TREE, True)"))
    assert "4" not in ran.out.split()
    assert [event.move for event in ran.report.trace.search().events() if event.kind == "PRUNED"] == [None, None]


def test_passes_are_one_search_and_a_game_is_many():
    deepening = traced(HERE / "styles" / "pawns_flagged_table.py").report.trace
    assert (len(deepening), deepening.totals.passes) == (1, 5)
    assert len(traced(HERE / "programs" / "p46.py").report.trace) == 7


def test_a_board_is_shown_in_rows():
    trace = traced(HERE / "programs" / "p06.py").report.trace
    assert trace.search().event(0).position == ". . X\n. . O\n. . ."


@pytest.mark.parametrize("budget", [treeviz.Budget(plies=2), treeviz.Budget(events=50), treeviz.Budget(path=("0",))])
def test_a_budget_keeps_the_node_count_true(budget):
    ran = traced(HERE / "programs" / "p13.py", budget=budget)
    assert f"positions examined: {ran.report.nodes}" in ran.out
    assert ran.report.trace.steps < 900
    assert ran.errors == []
    assert any("limit of 50 events" in remark for remark in ran.report.remarks) == (budget.events is not None)


def test_a_search_too_long_to_hold_back_is_written_as_it_runs(tmp_path):
    source = """
    calls = 0
    def value(path):
        global calls
        calls += 1
        if len(path) == 10:
            return hash(path) % 101
        values = [value((*path, move)) for move in range(3)]
        return max(values) if len(path) % 2 == 0 else min(values)
    print(value(()), calls)
    """
    ran = traced(write(tmp_path, source))
    assert ran.out == f"{ran.report.trace.value} {ran.report.nodes}\n"
    assert (ran.report.nodes, ran.errors) == (88_573, [])


def test_a_search_is_followed_through_the_projects_files(tmp_path):
    write(tmp_path, SEARCH, name="ai/core.py")
    root = "from .core import search\ndef choose(tree):\n    return min(range(3), key=lambda i: search(tree[i], False))"
    write(tmp_path, root, name="ai/player.py")
    script = write(tmp_path, "from ai import player, core\nprint(player.choose(core.TREE))")
    report = traced(script).report
    assert (report.searches, report.nodes) == (1, 13)
    assert [(finding.function, finding.file.endswith("player.py")) for finding in report.check.errors] == [
        ("choose", True)
    ]


def test_a_notebook_runs_without_its_magics(tmp_path):
    cells = ["%matplotlib inline\n!pip list", SEARCH.replace("min(best", "max(best"), "%time print(search(TREE, True))"]
    notebook = tmp_path / "bot.ipynb"
    notebook.write_text(json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]}))
    ran = traced(notebook)
    assert ran.out == "99\n"
    assert [(finding.rule, finding.file) for finding in ran.report.check.errors] == [("wrong-backup", "bot.ipynb[2]")]


def test_recursion_that_is_no_game_is_left_alone_until_it_is_pointed_at(tmp_path):
    source = """
    def tallest(tree):
        return max(tallest(branch) for branch in tree) if isinstance(tree, list) else tree
    print(tallest([[1, 2], [3]]))
    """
    script = write(tmp_path, source)
    report = traced(script).report
    assert report.trace is None
    assert "--function NAME" in str(report)
    assert traced(script, function="tallest").report.nodes == 6
    assert "Did you mean 'tallest'?" in str(traced(script, function="talest").report)


def test_a_role_can_be_corrected(tmp_path):
    script = write(tmp_path, SEARCH, "search(TREE, True)")
    report = traced(script, roles={"alpha": "beta", "beta": "alpha", "depth": "nothing"}).report
    assert (report.trace.search().event(0).alpha, report.trace.search().info["roles"]["alpha"]) == (99, "beta")
    assert "--role depth=nothing had no effect" in str(report)


def test_a_game_loop_is_no_root_loop(tmp_path):
    """Its `sorted(piles)` was once taken for a choice among the results, which made one search of the whole game."""
    source = """
    def play(piles, first):
        options = [piles[:i] + piles[i + 1:] for i in range(len(piles))]
        rated = [(play(rest, not first)[0], rest) for rest in options] or [(int(first), piles)]
        return max(rated) if first else min(rated)
    piles = (1, 2, 3, 4)
    for turn in range(3):
        value, piles = play(piles, turn % 2 == 0)
        print(sorted(piles))
    """
    assert traced(write(tmp_path, source)).report.searches == 3


def test_a_cache_in_a_decorator_is_checked_as_a_table(tmp_path):
    source = """
    def remembered(function, known={}):
        def recall(pile, first):
            if pile not in known:
                known[pile] = function(pile, first)
            return known[pile]
        return recall

    @remembered
    def worth(pile, first):
        if pile <= 0:
            return -1 if first else 1
        values = [worth(pile - take, not first) for take in (1, 2)]
        return max(values) if first else min(values)
    worth(9, True)
    """
    assert [rule for rule, _ in traced(write(tmp_path, source)).errors] == ["unsound-table-hit"]


def test_a_move_that_is_set_aside_on_purpose_is_no_error(tmp_path):
    root = """
    import random
    def choose(tree):
        top, best = -99, None
        for place in range(3):
            value = search(tree[place], False)
            if value > top:
                top, best = value, place
        if random.random() < 2:
            best = 1
        return best
    choose(TREE)
    """
    assert traced(write(tmp_path, SEARCH, root)).errors == []
