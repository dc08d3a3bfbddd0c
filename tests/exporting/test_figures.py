"""Figures, read back from their SVG as a reader would see them."""

import re
from itertools import combinations
from typing import NamedTuple
from xml.etree import ElementTree

import pytest
from hypothesis import given

import treeviz
from sample_searches import TEXTBOOK, brute_force, ragged_trees, recorded
from treeviz.exporting.figure.drawing import text_width


class Text(NamedTuple):
    words: str
    left: float
    right: float
    top: float
    bottom: float


class Picture:
    def __init__(self, path):
        self.root = ElementTree.parse(path).getroot()
        self.texts = []
        for text in self.root.findall("{*}text"):
            size, y = float(text.get("font-size")), float(text.get("y"))
            width = text_width(text.text, size)
            left = float(text.get("x")) - width * (text.get("text-anchor") == "middle") / 2
            self.texts.append(Text(text.text, left, left + width, y - 0.75 * size, y + 0.1 * size))
        self.words = [text.words for text in self.texts]
        self.prose = " ".join(self.words)
        self.triangles = [shape.get("points") for shape in self.root.findall("{*}polygon")]
        self.dashed_edges = len(self.root.findall("{*}polyline[@stroke-dasharray]"))

    def assert_readable(self):
        for text in self.texts:
            assert 0 <= text.left < text.right <= float(self.root.get("width")), text
            assert 0 <= text.top < text.bottom <= float(self.root.get("height")), text
        for one, other in combinations(self.texts, 2):
            apart = one.right <= other.left or other.right <= one.left or one.bottom <= other.top
            assert apart or other.bottom <= one.top, (one, other)


@pytest.fixture(scope="module")
def draw(tmp_path_factory):
    def drawn(trace, **options):
        files = treeviz.export(trace, tmp_path_factory.mktemp("figure") / "tree.svg", **options).files
        return Picture(files[0]) if len(files) == 1 else [Picture(file) for file in files]

    return drawn


def searched(game, agent="alphabeta", **options):
    return treeviz.search(str(game), agent, record=True, **options).trace


def test_the_textbook_tree_shows_values_bounds_windows_and_the_skipped_leaves(draw):
    picture = draw(searched(TEXTBOOK))
    leaf_row = max(text.bottom for text in picture.texts if text.words == "14")
    assert [text.words for text in sorted(picture.texts, key=lambda text: text.left) if text.bottom == leaf_row] == [
        str(leaf) for branch in TEXTBOOK for leaf in branch
    ]
    assert picture.words.count("≤2") == picture.words.count("α=3") == picture.words.count("β=∞ → 2") == 2
    assert (len(picture.triangles), picture.dashed_edges) == (4, 2)
    assert "Folded" not in picture.prose


@given(ragged_trees)
def test_any_small_tree_is_drawn_whole_with_no_label_on_another(draw, tree):
    picture = draw(searched(tree))
    picture.assert_readable()
    assert len(picture.triangles) == str(tree).count("[")
    assert f"value {brute_force(tree)}." in picture.prose


def test_slides_have_a_page_for_each_step_on_one_layout(draw):
    trace = searched(TEXTBOOK)
    pages = draw(trace, steps=True)
    assert len(pages) == trace.steps == 17
    assert len({(page.root.get("viewBox"), *page.triangles) for page in pages}) == 1
    assert [page.dashed_edges for page in pages[7:10]] == [0, 1, 2]
    assert "Step 8: Cutoff" in pages[8].words
    assert "≤2" not in pages[6].words
    assert draw(trace, step=8).words == pages[8].words


@pytest.mark.parametrize(
    ("game", "agent"),
    [
        ("tictactoe", "alphabeta"),
        ("connect4", "minimax:depth=4"),
        ("connect4", "pvs:depth=5"),
        ("kalah", "alphabeta:depth=4"),
    ],
)
def test_a_large_tree_is_folded_and_every_node_is_drawn_or_counted(draw, game, agent):
    trace = searched(game, agent)
    picture = draw(trace)
    picture.assert_readable()
    assert f"of {trace.totals.nodes:,} nodes" in picture.prose
    drawn = int(re.search(r"Folded: the figure shows (\d+)", picture.prose)[1])
    bars = [bar for bar in picture.root.findall("{*}rect") if bar.get("height") == "5.0"]
    under_bars = [
        int(text.words.replace(",", ""))
        for bar in bars
        for text in picture.texts
        if 0 < text.top - float(bar.get("y")) < 12
        and abs(text.left + text.right - 2 * float(bar.get("x")) - float(bar.get("width"))) < 1
    ]
    runs = sum(bool(re.fullmatch(r"\d+ more", words)) for words in picture.words)
    assert drawn - (len(bars) - runs) + sum(under_bars) == trace.totals.nodes
    assert float(picture.root.get("width")) < 2200


def test_a_step_deep_in_a_large_tree_is_brought_into_the_figure(draw):
    trace = searched("connect4", "minimax:depth=4")
    step = trace.node("5 1 6 2").step
    rings = draw(trace, step=step).root.findall("{*}rect[@stroke-width='2']")
    thick_edges = draw(trace, step=step).root.findall("{*}polyline[@stroke-width='3.2']")
    assert (len(rings), len(thick_edges)) == (1, 4)


def test_the_selector_chooses_search_subtree_and_plies(draw):
    trace = recorded([[[1, 2], [3, 4]], [[5, 6], [7, 8]]], TEXTBOOK)
    assert "14" in draw(trace).words
    subtree = draw(trace, search=0, path="1")
    assert {"5", "6", "7"} <= set(subtree.words)
    assert "4" not in subtree.words
    assert len(draw(trace, search=0, plies=1).triangles) == 3


def test_negamax_is_drawn_in_the_roots_view_or_in_its_own_numbers(draw):
    trace = recorded(TEXTBOOK)
    assert draw(trace).words.count("≤2") == 2
    assert draw(trace, own_numbers=True).words.count("≥-2") == 2


def test_of_several_passes_the_last_is_drawn_unless_a_step_names_another(draw):
    trace = searched("connect4", "alphabeta:depth=3,deepen=on")
    assert "pass 3 of 3" in draw(trace).prose
    assert "pass 1 of 3" in draw(trace, step=2).prose


def test_chance_nodes_show_their_probabilities(draw):
    picture = draw(searched("[chance[0.25:[8,9],0.75:4],1]", "expectimax"))
    assert {"0 (0.25)", "1 (0.75)", "5"} <= set(picture.words)


def test_mcts_shows_each_root_move_once_with_its_visits(draw):
    trace = searched("tictactoe", "mcts:simulations=500,seed=1")
    picture = draw(trace, plies=1)
    picture.assert_readable()
    assert len(picture.triangles) == 10
    assert {str(child.visits) for child in trace.root.children} <= set(picture.words)
    draw(trace).assert_readable()
    short = searched("tictactoe", "mcts:simulations=12,seed=1")
    assert len(draw(short, steps=True)) == short.steps


def test_a_very_deep_and_a_very_wide_tree_make_small_figures(draw):
    for tree in ("[" * 3000 + "1" + "]" * 3000, [*range(2500), 9999, *range(2500)]):
        picture = draw(searched(tree))
        picture.assert_readable()
        assert "Folded" in picture.prose
        assert len(picture.texts) < 100
    assert "9999" in picture.words


def test_a_blank_sheet_does_not_give_away_what_is_cut(draw):
    early_cut, late_cut = (draw(searched(tree), sheet="blank") for tree in ("[[5,6],[1,9]]", "[[5,6],[9,1]]"))
    for sheet in (early_cut, late_cut):
        for text in sheet.root.findall("{*}text"):
            text.text = "leaf" if text.text in "19" else text.text
    assert ElementTree.tostring(early_cut.root) == ElementTree.tostring(late_cut.root)
    assert draw(searched("[[5,6],[1,9]]"), sheet="answer").dashed_edges == 1


def test_a_finding_is_marked_at_its_node_or_on_the_subtree_that_hides_it(draw):
    with treeviz.Recorder() as recorder:
        recorder.enter()
        recorder.leaf("safe", 0)
        recorder.enter("faulty")
        recorder.leaf("a", 3)
        recorder.leaf("b", 5)
        recorder.exit(5)
        recorder.exit(5)
    for plies in (1, None):
        picture = draw(recorder.trace, findings=True, plies=plies)
        badge, move = (picture.texts[picture.words.index(words)] for words in ("!", "faulty"))
        assert abs(badge.left - move.left) < 20
        assert "wrong-backup" in picture.prose
    assert "!" not in draw(searched(TEXTBOOK), findings=True).words


def test_what_a_budget_left_out_is_told_and_has_no_best_line(draw):
    picture = draw(searched(TEXTBOOK, budget=treeviz.Budget(events=8)))
    assert "A recording budget left out 6 nodes" in picture.prose
    assert "best line" not in picture.prose


def test_a_long_name_stays_on_the_page(draw):
    draw(searched(f"{{{'W' * 200}: [1, 2], b: 0}}"), step=1).assert_readable()


def test_a_figure_of_an_unfinished_search_says_so(draw):
    with treeviz.Recorder() as recorder:
        recorder.enter()
        recorder.leaf("a", 3)
        recorder.enter("b")
    assert "Incomplete" in draw(recorder.trace).prose
    assert len(draw(recorder.trace, steps=True)) == 3


def test_findings_are_shown_in_the_search_that_has_one(draw):
    with treeviz.Recorder() as recorder:
        for returned in (5, 3, 5):
            recorder.enter()
            recorder.leaf("a", 3)
            recorder.leaf("b", 5)
            recorder.exit(returned)
    flagged = draw(recorder.trace, findings=True).prose
    assert "This is search 1, of 0 to 2." in flagged
    assert "wrong-backup" in flagged
    assert "This is search 2," in draw(recorder.trace).prose


def test_a_node_that_was_only_just_opened_is_no_folded_subtree(draw):
    with treeviz.Recorder() as recorder:
        recorder.enter()
        recorder.leaf("a", 3)
        recorder.enter("b")
    assert "Folded" not in draw(recorder.trace).prose
