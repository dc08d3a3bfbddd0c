"""One change to a captured python-chess engine must get the cause that we know it has."""

from pathlib import Path

import pytest

import treeviz

ENGINE = (Path(__file__).parents[2] / "examples" / "chess_engine.py").read_text("utf-8")


def traced(folder, source):
    script = folder / "engine.py"
    script.write_text(source, "utf-8")
    treeviz.run(script, output=folder / "engine.tvz")
    return folder / "engine.tvz"


@pytest.fixture(scope="module")
def before(tmp_path_factory):
    return traced(tmp_path_factory.mktemp("before"), ENGINE)


def test_another_evaluation_is_the_cause_although_every_leaf_is_a_stand_pat(before, tmp_path):
    after = traced(tmp_path, ENGINE.replace("    score = 0\n", "    score = board.legal_moves.count()\n"))
    report = treeviz.compare(before, after)
    assert (report.by_cause[0].name, report.same_scale) == ("values", False)


def test_an_extension_is_depth_although_the_other_side_goes_on_in_quiescence(before, tmp_path):
    after = traced(tmp_path, ENGINE.replace("depth - 1, -2 * MATE", "depth - 1 + board.is_check(), -2 * MATE"))
    report = treeviz.compare(before, after)
    assert report.by_cause[0].name == "depth"
    assert "move lists" not in [share.name for share in report.by_cause]
    assert report.notes()[1].startswith("It starts at [f1b5], whose depth left is 1 in A")


def test_long_lines_of_captures_add_nodes_to_the_branching_factor_but_no_depth(before):
    branching = treeviz.stats(before).branching
    factor = branching.effective_factor
    assert branching.plies > branching.depth == 2
    assert 1 + factor + factor**2 == pytest.approx(branching.nodes)


def test_more_noisy_moves_are_quiescence_although_the_other_side_stands_pat(before, tmp_path):
    noisy = "board.legal_moves if len(board.move_stack) == 2 else board.generate_legal_captures()"
    after = traced(tmp_path, ENGINE.replace("board.generate_legal_captures()", noisy))
    assert treeviz.compare(before, after).by_cause[0].name == "quiescence"


def test_a_null_move_that_goes_straight_to_quiescence_is_still_a_null_move():
    traces = []
    for tries_null_move in (False, True):
        with treeviz.Recorder() as recorder:
            recorder.enter()
            if tries_null_move:
                recorder.leaf("0000", 0, marks=["null move", "quiescence"])
            recorder.exit(recorder.leaf("e2e4", 1))
        traces.append(recorder.trace)
    assert treeviz.compare(*traces).by_cause[0].name == "null moves"
