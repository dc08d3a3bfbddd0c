"""Typed trees, in every form."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treeviz
from sample_searches import brute_force, ragged_trees
from treeviz_engine.registry import recorded_game
from treeviz_engine.trees.parsing import parse_tree, tree_from_nested

CLEAN = "[[3,12,-8],[2,4]]"


@pytest.mark.parametrize(
    "text",
    [
        "((3, 12, -8), (2, 4))",
        "((3 12 -8) (2 4))",
        "[[3 12 -8][2 4]]",
        "{{3, 12, -8}, {2, 4}};",
        "[[3, 12, -8,], [2, 4,],]",
        "[[+3, 12.0, −8], [2., 4e0]]",
        '[["3", "12", "–8"], [\'2\', “4”]]',
        "\ufeff[\r\n\t[3,\u00a012, -8],  # the left branch\r\n\r\n\t[2, 4] // the right\r\n]\r\n",
        "Exercise 3 (pruning)\n\n[[3,12,-8],[2,4]]\n\nTotal: 5 leaves\n",
        "tree = [[3,12,-8],[2,4]]",
        "MAX [min[3,12,-8], MIN(2,4)]",
        "(max (min 3 12 -8) (min 2 4))",
        '{"max": [{"min": [3,12,-8]}, {"min": [2,4]}]}',
        '{"0": [3,12,-8], "1": [2,4]}',
    ],
)
def test_forms_of_one_tree(text, cli, tmp_path):
    assert parse_tree(text).text() == CLEAN
    file = tmp_path / "my trée.txt"
    file.write_bytes(text.encode())
    for game in (text, file):
        found = cli("search", game, "--json").json()
        assert (found["value"], found["move"], found["nodes"]) == (2, "1", 8)


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"a1": 3, "a2": 12}, "b": {"b1": 2, "b2": 4}}',
        "{'a': {'a1': 3, 'a2': 12}, 'b': {'b1': 2, 'b2': 4}}",
        "[a: [a1: 3 a2: 12] b = [b1=2, b2=4]]",
        "(root (a (a1 3) (a2 12)) (b (b1 2) (b2 4)))",
        "['root', ['a', ('a1', 3), ('a2', 12)], ['b', ('b1', 2), ('b2', 4)]]",
    ],
)
def test_named_moves(text):
    trace = treeviz.search(text).trace
    assert trace.best_line() == ["a", "a1"]
    assert [node.move for node in trace.node("b").skipped] == ["b2"]


@pytest.mark.parametrize(
    "text", ["min[[3,12],[2,4]]", "MIN: [[3,12],[2,4]]", "min\n((3 12) (2 4))", "(min (3 12) (2 4))"]
)
def test_a_min_root_keeps_the_values_as_typed(text):
    found = treeviz.search(text)
    assert (found.value, found.move, found.trace.root.side) == (4, "1", "min")


@pytest.mark.parametrize(
    "odds", ["0.25: 4, 0.75: 8", "1/4: 4, 3/4: 8", "25%: 4 75%: 8", "a@.25: 4, b @ .75: 8", "4,8,8,8"]
)
def test_forms_of_chance(odds):
    assert treeviz.search(f"[chance[{odds}], 6]", "expectimax").value == 7


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[[3,12],\n [2,4", "line 2, column 2: this bracket is never closed"),
        ("[[3,12),[2]]", "')' stands where ']' is due"),
        ("[3,12],[2,4]", "One pair of brackets"),
        ("[3,12]\n[2,4]", "One pair of brackets"),
        ("[[3,12]]]", "One pair of brackets"),
        ("[3,,12]", "a value is missing"),
        ("{a: , b: 2}", "a value is missing"),
        ("[[],2]", "hold no value"),
        ("[3, l2]", "'l2' is not a number"),
        ("[l2, 3, 4]", "'l2' is not a number"),
        ("[nan, 1]", "'nan' is not a number"),
        ("[None, 1]", "'None' is not a number"),
        ("[9007199254740993, 1]", "beyond 2^53"),
        ("[1e999]", "beyond 2^53"),
        ("[1,000, 2]", "no separator"),
        ("[3,5; 2,5]", "';' has no meaning"),
        ("{a: 1, a: 2}", "two moves of one node"),
        ('{"children": [{"value": 3}]}', 'no "children"'),
        ("chance[0.5: 1, 0.7: 2]", "add up to 1.2"),
        ("chance[0.5: 1, 2]", "for every outcome"),
        ("chance[inf, 1]", "no average"),
        ("MIN moves first\n[1, 2]", "min[...]"),
        ("[1, 2]\nMIN moves first", "min[...]"),
        ("[" * 10_001 + "1" + "]" * 10_001, "limit of 10,000 plies"),
    ],
    ids=lambda text: text[:24],
)
def test_what_is_wrong_or_ambiguous_is_refused(cli, text, cause):
    assert cause in cli("search", text).refusal()


def test_a_fault_in_a_file_names_the_file(cli, tmp_path):
    (tmp_path / "tree.txt").write_text("[1,\n2,\nx]")
    assert "tree.txt, line 3, column 1" in cli("search", tmp_path / "tree.txt").refusal()
    assert "Did you mean" in cli("search", tmp_path / "tre.txt").refusal()


@given(ragged_trees)
def test_the_model_agrees_with_brute_force(nested):
    tree = tree_from_nested(nested)
    assert tree.text() == str(nested).replace(" ", "")
    for variant in (tree, tree.reordered(best_first=True), tree.reordered(best_first=False)):
        assert variant.true_values()[0] == brute_force(nested)


names = st.text(min_size=1, max_size=4) | st.sampled_from(["min", "chance", "3", "1/2", "a b", "#", "inf"])
named_trees = st.recursive(
    st.integers(-9, 9), lambda inner: st.dictionaries(names, inner, min_size=2, max_size=3), max_leaves=8
)


@given(st.dictionaries(names, named_trees, min_size=2, max_size=3))
def test_any_name_survives(nested):
    tree = tree_from_nested(nested)
    assert [tree.moves[child] for child in tree.children[0]] == list(nested)
    assert parse_tree(tree.text()) == tree


PIECES = [*"[[[]]](){},,,:: \n#\"'@=-−.;%/", "1", "2", "0.5", "1e3", "a", "b", "min", "max", "chance", "inf", "٣", "²"]


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_any_text_gives_a_tree_or_one_clear_error(text):
    try:
        tree = parse_tree(f"[{text}]")
    except treeviz.TreevizError as error:
        assert "line" in str(error)
    else:
        assert parse_tree(tree.text()) == tree
        assert treeviz.search(tree).value == pytest.approx(tree.true_values()[0])


def test_the_trace_holds_the_whole_tree(tmp_path):
    file = tmp_path / "tree.txt"
    file.write_text("{a: [3, 12], b: [2, [4, 5]]}")
    info = treeviz.search(file, moves="b", record=True).trace[0].info
    file.unlink()
    assert info["tree"] == "{a:[3,12],b:[2,[4,5]]}"
    assert recorded_game(info).legal_names() == ["0", "1"]


@pytest.mark.parametrize("agent", ["minimax", "pvs:table=on,order=all"])
def test_very_deep_and_very_wide_trees(agent):
    chain = treeviz.search("[" * 10_000 + "7" + "]" * 10_000, agent, record=True)
    assert (chain.value, chain.nodes, chain.trace.totals.nodes) == (7, 10_001, 10_001)
    comb = treeviz.search("[0," * 10_000 + "0" + "]" * 10_000, agent)
    assert comb.value == 0
    wide = treeviz.search([-value for value in range(99_999)] + [5], agent, record=True)
    assert (wide.value, wide.move, wide.trace.totals.leaves) == (5, "99999", wide.leaves)


@pytest.mark.parametrize(
    "text",
    ["[1.5,-2]", "[chance[1,2,4],[[5],6]]", 'min{"max":[3,4],"b":[7]}', '{"min":[3,4]}', "(A [1,2] (B [3,4] 5))"],
)
def test_a_list_of_bare_numbers_is_read_as_any_other(text):
    """Such a list is read in one piece, unless it ends in a comma."""
    assert parse_tree(text) == parse_tree(text.replace("]", ",]"))
