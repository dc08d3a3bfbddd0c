"""Files of each format version, which every later treeviz must open whole. Add to them; never change one."""

from math import inf
from pathlib import Path

import pytest

import treeviz

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["version1.tvz", "version1.jsonl"])
def test_version_1(name):
    trace = treeviz.load(STORED / name)
    negamax, mcts = trace
    assert trace.complete
    assert (negamax.value, negamax.best_line(), tuple(negamax.totals)) == (3.5, ["a", "a1"], (46, 3, 1, 1, 1, 40))
    assert negamax.info == {"convention": "negamax", "game": "sample", "agent": "by hand", "moves": ["é"]}
    assert negamax.result.seconds > 0

    root = negamax.root.opening
    assert (root.alpha, root.beta, root.depth, root.key) == (-inf, inf, 2, -5)
    assert (root.position, root.fields) == ("X . O", {"note": "mine"})
    assert "recorder.enter(None" in trace.catalogue.sources[root.site.file][root.site.line]
    assert [(event.kind, event.move, event.sign, event.reason, event.bound) for event in negamax.events(4, 9)] == [
        ("ENTER", "b", -1, None, None),
        ("LEAF", "b1", 1, "table hit", "upper"),
        ("PRUNED", "b2", -1, "cutoff", None),
        ("EXIT", None, -1, "cutoff", "lower"),
        ("LEAF", "c", -1, "left out", "exact"),
    ]
    assert (negamax.node("a").opening.marks, negamax.node("a").side, negamax.node("c").size) == (
        ("reduced",),
        "min",
        41,
    )

    leaf = mcts.node("a").closing
    assert (mcts.is_mcts, mcts.totals.nodes, mcts.root.visits, mcts.event(0).count) == (True, 2, 7, 5)
    assert (leaf.count, leaf.total, leaf.prior, leaf.score, leaf.reason) == (2, -2, 0.25, 1.5, "rollout")


def test_version_1_with_an_lz4_batch():
    search = treeviz.load(STORED / "version1-lz4.tvz").search()
    assert (search.steps, search.columns(["value"], 1)["value"].sum(), search.move) == (65_537, 65_536, "a")
