from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from logged_search import LoggedSearch, uniform_tree
from sample_searches import TEXTBOOK, ragged_trees, recorded


@given(ragged_trees, st.booleans(), st.sampled_from([(9,), (1, 2, 3)]), st.none() | st.integers(0, 3))
def test_counts_match_a_plain_log(tree, scouts, depths, shuffle):
    log = LoggedSearch(tree, scouts=scouts, depths=depths, shuffle=shuffle)
    report = treeviz.stats(log.trace)
    assert (report.nodes, report.pruned, report.cutoffs) == (len(log.visited), len(log.skipped), len(log.cutoffs))
    for column, paths in (("nodes", log.visited), ("pruned", log.skipped)):
        assert Counter({ply.ply: getattr(ply, column) for ply in report.by_ply}) == Counter(map(len, paths))
    assert [(found.depth, found.nodes) for found in report.by_pass] == list(zip(depths, log.pass_nodes, strict=True))
    assert Counter(dict(enumerate(report.cutoff_ranks, 1))) == Counter(rank for _, rank, _ in log.cutoffs)
    costliest = sorted((cutoff for cutoff in log.cutoffs if cutoff[2]), key=lambda cutoff: -cutoff[2])[:10]
    assert [late.wasted for late in report.late_cutoffs] == [wasted for *_, wasted in costliest]
    assert all((late.path, late.rank, late.wasted) in log.cutoffs for late in report.late_cutoffs)


@pytest.mark.parametrize(("width", "depth"), [(3, 2), (2, 7), (4, 4), (5, 3)])
def test_a_perfectly_ordered_tree_meets_the_knuth_moore_minimum(width, depth):
    level = 0
    for _ in range(depth):
        level = [level] * width  # where all leaves tie, every first move is a best one
    ordered, full = (treeviz.stats(LoggedSearch(level, prunes=prunes).trace) for prunes in (True, False))
    minimum = sum(width ** ((ply + 1) // 2) + width ** (ply // 2) - 1 for ply in range(depth + 1))
    assert ordered.nodes == ordered.branching.minimum_nodes == full.branching.minimum_nodes == minimum
    assert ordered.first_move_cutoff_rate == 100
    assert full.branching.effective_factor == pytest.approx(width)


@pytest.mark.parametrize("names", [True, False])
def test_a_late_cutoff_names_its_node_and_its_move(names):
    trace = LoggedSearch(uniform_tree(4, 4), names=names).trace
    late_cutoffs = treeviz.stats(trace, path="2").late_cutoffs
    assert late_cutoffs
    for late in late_cutoffs:
        node = trace.node(late.path)
        assert (node.step, node.children[-1].name, len(node.children)) == (late.step, late.move, late.rank)


def test_all_searches_are_summed_unless_one_is_chosen():
    trace = recorded(TEXTBOOK, [1, 7])
    every, first = treeviz.stats(trace), treeviz.stats(trace, search=0)
    assert (every.searches, every.nodes, every.leaves, every.value, every.move) == (2, 14, 9, 7, "1")
    assert (first.searches, first.nodes, first.events, first.value, first.move) == (1, 11, 17, 3, "0")


def test_the_selector():
    trace = recorded(TEXTBOOK)
    under = treeviz.stats(trace, path="2")
    assert (under.nodes, under.leaves, under.value, under.move, under.seconds) == (4, 3, 2, "2", None)
    assert treeviz.stats(trace, plies=1).nodes == 4
    with pytest.raises(treeviz.TreevizError, match="was skipped"):
        treeviz.stats(trace, path="1 2")


def test_a_budget_keeps_the_totals_true():
    whole, partial = (LoggedSearch(uniform_tree(3, 4), budget=budget) for budget in (None, treeviz.Budget(plies=2)))
    report = treeviz.stats(partial.trace)
    assert (report.nodes, report.pruned) == (len(whole.visited), len(whole.skipped))
    assert report.left_out == sum(len(path) > 2 for path in whole.visited)
    assert treeviz.stats(partial.trace, path="1").nodes == sum(path[:1] == ("1",) for path in whole.visited)
    assert "recording budget" in str(report)


def simulated(*lines):
    """An MCTS trace whose simulations follow these lines of moves, each with the reward 1."""
    visits = Counter()
    with treeviz.Recorder() as recorder, recorder.search(kind="mcts"):
        for line in lines:
            for ply in range(len(line) + 1):
                recorder.enter(line[ply - 1] if ply else None)
            for ply in reversed(range(len(line) + 1)):
                visits[line[:ply]] += 1
                recorder.exit(1, visits=visits[line[:ply]], total=visits[line[:ply]])
    return recorder.trace


def test_mcts_counts_distinct_paths_and_shares_over_time():
    trace = simulated("a", "b", "ax", "ay")
    report = treeviz.stats(trace)
    assert ([ply.nodes for ply in report.by_ply], report.nodes, report.simulations) == ([1, 2, 2], 5, 4)
    assert [(move.move, move.visits, move.mean) for move in report.visit_shares.moves] == [("a", 3, 1), ("b", 1, 1)]
    assert report.visit_shares.chart().series[0].y == pytest.approx([100, 50, 200 / 3, 75])
    assert [move.move for move in treeviz.stats(trace, path="a").visit_shares.moves] == ["x", "y"]


def test_mcts_beside_mcts_and_beside_alpha_beta():
    first = simulated("0", "1", "00", "01")
    assert treeviz.compare(first, simulated("0", "1", "00", "01")).first_divergence is None
    parted = treeviz.compare(first, simulated("0", "1", "10", "00"))
    assert parted.first_divergence == ["0"]
    assert "the runs part in simulation 3, at [0]" in str(parted)
    assert treeviz.compare(simulated("0", "1"), first).first_divergence == []
    beside = treeviz.compare(recorded(TEXTBOOK), first)
    assert (beside.nodes, beside.same_move, beside.same_scale) == ((11, 5), True, False)
    assert beside.by_cause[0][:3] == ("sampling", 6, 0)
    assert "3 visits" in str(beside)


def test_the_command_on_a_log_that_was_cut(cli, tmp_path):
    log = tmp_path / "cut.jsonl"
    log.write_text('{"event": "ENTER"}\n{"event": "LEAF", "move": "a", "value": 3}\n')
    found = cli("stats", log, "--json").json()
    keys = ("searches", "events", "nodes", "leaves", "pruned", "complete", "value", "move")
    assert [found[key] for key in keys] == [1, 2, 2, 1, 0, False, None, None]
    assert "incomplete" in cli("stats", log).out


def test_the_command_saves_tables_and_says_that_times_include_tracing(cli, tmp_path):
    recorded(TEXTBOOK, path=tmp_path / "t.tvz")
    assert "with tracing included" in cli("stats", tmp_path / "t.tvz", "-o", tmp_path / "t.csv").out
    rows = (tmp_path / "t.csv").read_text(encoding="utf-8-sig").splitlines()
    assert rows[1:] == ["0,1,0,0,0", "1,3,0,0,2", "2,7,7,2,0"]
