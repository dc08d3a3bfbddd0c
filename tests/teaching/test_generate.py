import json
import re
from math import inf

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treeviz
from sample_searches import brute_force


def cut_nodes(node):
    """From the engine's trace, which knows nothing of the generator's own count."""
    return [node] * bool(node.skipped) + [cut for child in node.children for cut in cut_nodes(child)]


def is_deep(cut):
    """The parent's own earlier moves would not have caused this cutoff."""
    earlier = [sibling.value for sibling in cut.parent.children if sibling.step < cut.step]
    return cut.value > max(earlier, default=-inf) if cut.side == "min" else cut.value < min(earlier, default=inf)


def leaf_depths(tree):
    return [depth + 1 for child in tree for depth in leaf_depths(child)] if isinstance(tree, list) else [0]


@settings(max_examples=25)
@given(st.integers(0, 10_000), st.integers(0, 4), st.booleans(), st.booleans())
def test_trees_meet_their_constraints(seed, cutoffs, deep, min_root):
    made = treeviz.generate(2, depth="3-4", cutoffs=cutoffs, deep_cutoff=deep, min_root=min_root, seed=seed)
    for exercise, search in zip(made.exercises, made.trace, strict=True):
        tree, cuts = json.loads(exercise.tree.removeprefix("min")), cut_nodes(search.root)
        assert set(leaf_depths(tree)) <= {3, 4}
        assert exercise.value == brute_force(tree, not min_root)
        assert exercise.cutoffs == len(cuts) >= cutoffs
        assert exercise.deep_cutoffs == sum(map(is_deep, cuts)) >= deep


def test_the_strict_rule_counts_no_cutoff_on_a_tie():
    made = treeviz.generate(10, values="1-3", cutoffs=2, agent="alphabeta:strict=on", seed=1)
    assert all(len(cut_nodes(search.root)) >= 2 for search in made.trace)


def test_a_seed_gives_the_same_different_trees_and_is_told(cli):
    first = cli("generate", 10, "--branching", "3,2", "--depth", 2, "--values", "-9..9", "--json").json()
    again = cli(
        "generate", 10, "--branching", "3,2", "--depth", 2, "--values", "-9..9", "--seed", first["seed"], "--json"
    )
    assert again.json() == first
    trees = [json.loads(exercise["tree"]) for exercise in first["exercises"]]
    assert len(set(map(str, trees))) == 10
    for tree in trees:
        assert [len(branch) for branch in tree] == [2, 2, 2]
        assert len({leaf for branch in tree for leaf in branch} & set(range(-9, 10))) == 6


def test_the_most_pruning_that_a_shape_allows_is_found():
    (exercise,) = treeviz.generate(depth=2, branching=6, cutoffs=5, seed=1).exercises
    assert exercise.cutoffs == 5


def test_one_command_gives_ten_exercises_with_answers(cli, tmp_path):
    assert cli("generate", 10, "--seed", 1, "-o", tmp_path / "week.pdf", "-o", tmp_path / "week.tvz").status == 0
    for name in ("week.pdf", "week-answers.pdf"):
        assert len(re.findall(rb"/Type /Page\b", (tmp_path / name).read_bytes())) == 10
        assert set(re.findall(rb"/MediaBox \[ 0 0 (\d+)\S* (\d+)", (tmp_path / name).read_bytes())) == {
            (b"841", b"595")
        }
    assert len(treeviz.load(tmp_path / "week.tvz")) == 10


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--deep-cutoff", "depth of 4 or more"),
        ("--depth 2 --branching 3 --cutoffs 3", "the most was 2"),
        ("3 --depth 1 --branching 1 --values 1-2", "only 2 different trees"),
        ("--depth 30", "limited to"),
        ("--depth 0", "1 or more"),
        ("--branching 3-2", "rising range"),
        ("--values many", "rising range"),
        ("--agent alfabeta", "Did you mean 'alphabeta'"),
        ("0", "from 1 to"),
        ("-o week.gif", "unknown file ending"),
    ],
)
def test_what_cannot_be_made_gets_one_line(cli, arguments, cause):
    assert cause in cli("generate", *arguments.split()).refusal()
