"""Small traces written out by hand: each rule, and each sound technique that looks like a fault."""

import json
from math import inf, nan

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treeviz
from sample_searches import brute_force, ragged_trees, recorded


def node(move, value, *children, window=(-inf, inf), best=None, reason=None, last_key=None, **facts):
    window = {} if window is None else {"alpha": str(window[0]), "beta": str(window[1])}
    closing = {"value": str(value), "best": best, "reason": reason, "key": last_key}
    closing = {name: fact for name, fact in closing.items() if fact is not None} | (
        {"best": None} if best == "" else {}
    )
    below = [event for child in children for event in child]
    return [{"event": "ENTER", "move": move, **window, **facts}, *below, {"event": "EXIT", **closing}]


def leaf(move, value, **facts):
    return [{"event": "LEAF", "move": move, "value": str(value), **facts}]


def pruned(move, **facts):
    return [{"event": "PRUNED", "move": move, **facts}]


@pytest.fixture
def check(tmp_path):
    def run(*roots, **selector):
        path = tmp_path / "trace.jsonl"
        path.write_text("".join(json.dumps(event) + "\n" for root in roots for event in root))
        return treeviz.check(path, **selector)

    return run


A = node("a", 3, leaf("a1", 3), leaf("a2", 8))
B = node("b", 2, leaf("b1", 2), pruned("b2"), window=(3, inf))
B_TIED = node("b", 3, leaf("b1", 3), pruned("b2"), window=(3, inf))
NARROW = (3, inf)

FAULTS = {
    "max for min": ("wrong-backup", ["a"], node(None, 8, node("a", 8, leaf("1", 3), leaf("2", 8)), best="a")),
    "a value from nowhere": ("wrong-backup", ["a"], node(None, 1, node("a", 1, leaf("1", 3), leaf("2", 8)))),
    "a bound tighter than proven": (
        "wrong-backup",
        ["b"],
        node(None, 3, A, node("b", 1, leaf("1", 2), pruned("2"), window=NARROW)),
    ),
    "a mean outside its outcomes": (
        "wrong-backup",
        ["c"],
        node(None, 9, node("c", 9, leaf("1", 3), leaf("2", 6), side="chance")),
    ),
    "a cutoff inside the window": (
        "unsound-cutoff",
        ["b"],
        node(None, 5, A, node("b", 5, leaf("1", 5), pruned("2"), window=NARROW), best="b"),
    ),
    "a cutoff with no window": (
        "unsound-cutoff",
        [],
        node(None, 3, node("a", 3, leaf("1", 3), leaf("2", 8), window=None), pruned("b"), window=None),
    ),
    "alpha too high": (
        "wrong-window",
        ["b"],
        node(None, 5, A, node("b", 5, leaf("1", 5), pruned("2"), window=(6, inf))),
    ),
    "a closed root window": ("wrong-window", [], node(None, 3, leaf("a", 3), pruned("b"), window=(inf, -inf))),
    "a worse move": ("wrong-move", [], node(None, 3, A, B, best="b")),
    "the reply": ("wrong-move", [], node(None, 3, A, B, best="a1")),
    "no move when lost": ("no-move", [], node(None, -inf, leaf("a", -inf), leaf("b", -inf), best="")),
    "a bound as a tie": ("tie-on-bound", [], node(None, 3, A, B_TIED, best="b")),
    "a bound that leaves the window open": (
        "unsound-table-hit",
        ["b"],
        node(None, 5, A, leaf("b", 5, alpha=3, beta="inf", bound="lower", reason="table hit"), best="b"),
    ),
    "the other side's entry": (
        "unsound-table-hit",
        ["b", "1"],
        node(
            None,
            3,
            node("a", 3, leaf("1", 3), key="K"),
            node("b", 3, leaf("1", 3, key="K", reason="table hit"), window=NARROW),
        ),
    ),
    "no undo": (
        "state-not-restored",
        ["a"],
        node(None, 3, node("a", 3, leaf("1", 3), key="A", last_key="A1"), key="R", last_key="R1"),
    ),
    "no move made": ("move-not-applied", [], node(None, 3, leaf("a", 3, key="R"), leaf("b", 3, key="R"), key="R")),
    "a stand-in played": (
        "aborted-result-used",
        [],
        node(None, 0, leaf("a", -4), leaf("b", 0, reason="aborted"), best="b"),
    ),
    "no cutoff": ("missed-cutoff", ["b"], node(None, 3, A, node("b", 2, leaf("1", 2), leaf("2", 4), window=NARROW))),
    "the old window": ("window-not-narrowed", ["b"], node(None, 3, A, node("b", 2, leaf("1", 2), leaf("2", 4)))),
    "a later win": ("slow-win", [], node(None, 1, node("a", 1, node("1", 1, leaf("x", 1))), leaf("b", 1), best="a")),
}

SOUND = {
    "the textbook": node(None, 3, A, B, best="a"),
    "fail-hard": node(None, 3, A, node("b", 3, leaf("1", 2), pruned("2"), window=NARROW), best="a"),
    "infinity for a fail-low": node(None, 3, A, node("b", -inf, leaf("1", 2), pruned("2"), window=NARROW)),
    "strict, last tie wins": node(None, 3, A, node("b", 3, leaf("1", 3), leaf("2", 4), window=NARROW), best="b"),
    "cutoffs with no windows": node(
        None,
        3,
        node("a", 3, leaf("1", 3), leaf("2", 8), window=None),
        node("b", 2, leaf("1", 2), pruned("2"), window=None),
        window=None,
    ),
    "an extra turn": node(None, 8, node("a", 8, leaf("1", 3), leaf("2", 8), side="max")),
    "a chance node": node(None, 4.5, node("c", 4.5, leaf("1", 3), leaf("2", 6), side="chance")),
    "stopping at a win": node(None, 1, leaf("a", 0), leaf("b", 1), pruned("c"), window=None, best="b"),
    "a scout 0.01 wide": node(
        None,
        5,
        A,
        node("b", 5, leaf("1", 5), leaf("2", 7), window=(3, 3.01)),
        node("b", 5, leaf("1", 5), leaf("2", 7), window=NARROW),
        best="b",
    ),
    "an aspiration pass that fails low": node(None, 2, leaf("a", 2), window=(5, 9), best=""),
    "stand-pat": node(None, 2, leaf("a", 1), node("b", 2, leaf("1", 6), window=(1, inf))),
    "futility": node(None, 5, A, node("b", 5, leaf("1", 5), pruned("2", reason="futility"), window=NARROW)),
    "a pass thrown away": node(None, 0, leaf("a", -4), leaf("b", 0, reason="aborted"), reason="aborted"),
    "the finished part of a pass": node(None, -4, leaf("a", -4), leaf("b", 0, reason="aborted"), best="a"),
    "no moves is a loss": node(None, 3, A, node("b", -inf, node("1", -inf, window=NARROW), window=NARROW)),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_gets_its_rule_alone_at_its_node(check, name):
    rule, path, trace = FAULTS[name]
    assert [(finding.rule, list(finding.path)) for finding in check(trace).findings] == [(rule, path)]


@pytest.mark.parametrize("name", SOUND)
def test_a_sound_technique_gets_no_finding(check, name):
    assert check(SOUND[name]).findings == []


def test_a_message_gives_the_numbers_and_the_mend(check):
    assert check(FAULTS["a bound as a tie"][2]).findings[0].message == (
        "Move b was chosen over move a because both returned 3. But move b was cut short: its 3 means at most 3, and "
        "it may lose. Replace the best move only on `>`; to choose among ties, give each root move the full window."
    )


def test_two_faults_are_both_found(check):
    findings = check(FAULTS["max for min"][2], FAULTS["a cutoff inside the window"][2]).findings
    assert [(finding.rule, finding.search) for finding in findings] == [("wrong-backup", 0), ("unsound-cutoff", 1)]


def test_the_selector_says_which_nodes_are_reported(check):
    faulty = node(None, 8, node("a", 8, leaf("1", 3), leaf("2", 8)), node("b", 2, leaf("1", 2), window=(8, inf)))
    assert check(faulty, SOUND["the textbook"], search=1).findings == []
    assert check(faulty, path="b").findings == check(faulty, plies=0).findings == []
    report = check(faulty, path="a")
    assert (report.nodes, report.findings[0].path) == (3, ("a",))


@pytest.mark.parametrize(("value", "word"), [(nan, "NaN"), (2**53 + 1, "2^53")])
@pytest.mark.filterwarnings("ignore")
def test_a_value_that_cannot_be_compared_is_told(check, value, word):
    report = check(node(None, 3, A, node("b", 7, leaf("1", value), leaf("2", 1), window=NARROW), window=None))
    assert [gap for gap in report.not_checked if word in gap.reason and "path b 1" in gap.reason]
    assert [finding.path for finding in report.findings] == [()]  # the root is still judged


@given(ragged_trees)
def test_a_right_search_of_any_tree_gets_no_error(tree):
    trace = recorded(tree)
    assert trace.value == brute_force(tree)
    assert treeviz.check(trace).errors == []


@given(ragged_trees, st.sampled_from([{"plies": 1}, {"plies": 2}, {"events": 5}, {"events": 12}, {"path": ("1",)}]))
def test_a_budget_raises_no_error(tree, budget):
    assert treeviz.check(recorded(tree, budget=treeviz.Budget(**budget))).errors == []


@pytest.mark.filterwarnings("ignore")
def test_a_trace_cut_anywhere_raises_no_error_and_says_so(check):
    events = SOUND["a scout 0.01 wide"]
    for kept in range(1, len(events)):
        report = check(events[:kept])
        assert report.findings == []
        assert any("incomplete" in gap.reason for gap in report.not_checked)


def test_late_cutoffs_get_advice_with_the_saving(tmp_path):
    worst, best = (
        treeviz.search("connect4", f"alphabeta:depth=5,order={order}", output=tmp_path / f"{order}.tvz")
        for order in ("worst", "best")
    )
    assert best.nodes < worst.nodes / 2
    assert treeviz.check(tmp_path / "best.tvz").findings == []
    assert f"of {worst.nodes:,} nodes" in treeviz.check(tmp_path / "worst.tvz").advice[0].message
