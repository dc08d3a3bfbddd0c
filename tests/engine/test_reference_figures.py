"""Published and independently confirmed numbers."""

import pytest

import treeviz
from plain_games import WIN
from treeviz_engine.registry import make_game
from treeviz_engine.trees.parsing import tree_from_nested

STUDY = [
    # depth, value, column, minimax nodes, alpha-beta nodes
    (1, 33, "4", 8, 8),
    (2, -107, "2", 57, 38),
    (3, 13, "2", 400, 204),
    (4, -7, "2", 2801, 951),
    (5, 33, "2", 18347, 3852),
    (6, 3, "2", 126928, 20930),
    (7, 46, "2", 818471, 85490),
]


@pytest.mark.parametrize(("depth", "value", "column", "minimax_nodes", "alphabeta_nodes"), STUDY)
def test_the_connect_four_study(depth, value, column, minimax_nodes, alphabeta_nodes):
    for agent, nodes in (("minimax", minimax_nodes), ("alphabeta", alphabeta_nodes)):
        found = treeviz.search("connect4", f"{agent}:depth={depth},eval=defensive,win_distance=off", moves="3 3 4")
        assert (found.value, found.move, found.nodes) == (value, column, nodes)


def test_the_table_does_not_take_a_bound_for_a_value():
    """A table with no bound flag returns 26 in the first position, and plays column 0 in the second."""
    agent = "alphabeta:depth=4,eval=defensive,table=on,order=eval"
    assert treeviz.search("connect4", agent, moves="3 1").value == 16
    found = treeviz.search("connect4", agent, moves="0 3 2")
    assert (found.move, found.value) == ("3", 6)


def test_connect_four_perft():
    assert treeviz.perft("connect4", 9).counts == [7, 49, 343, 2401, 16807, 117649, 823536, 5673234, 39394572]


def test_tic_tac_toe():
    whole = treeviz.search("tictactoe", "minimax")
    assert (whole.value, whole.nodes, whole.leaves, whole.solved) == (0, 549_946, 255_168, True)
    assert treeviz.search("tictactoe", "alphabeta:win_distance=off").nodes == 18_297
    assert 1 + sum(treeviz.perft("tictactoe", 9).counts) == 549_946


def test_tic_tac_toe_has_5478_keys_and_as_many_texts():
    game, texts = make_game("tictactoe"), {}

    def visit():
        if game.key() not in texts:
            texts[game.key()] = game.text()
            for move in game.legal_moves():
                game.advance(move)
                visit()
                game.pop()

    visit()
    assert len(texts) == len(set(texts.values())) == 5478


def test_the_textbook_tree():
    whole, pruned = (treeviz.search("[[3,12,8],[2,4,6],[14,5,2]]", agent) for agent in ("minimax", "alphabeta"))
    assert (whole.value, whole.move, whole.nodes, whole.cutoffs) == (3, "0", 13, 0)
    assert (pruned.value, pruned.move, pruned.nodes, pruned.pruned, pruned.cutoffs) == (3, "0", 11, 2, 2)


@pytest.mark.parametrize(("branching", "depth"), [(2, 1), (2, 7), (3, 4), (3, 5), (5, 3), (4, 6)])
def test_knuth_and_moore(branching, depth):
    leaves = branching**depth
    nested = [(index * 7919) % 100_003 for index in range(leaves)]
    for _ in range(depth):
        nested = [nested[start : start + branching] for start in range(0, len(nested), branching)]
    fewest = branching ** -(-depth // 2) + branching ** (depth // 2) - 1
    assert treeviz.search(tree_from_nested(nested[0]).reordered(best_first=True)).leaves == fewest
    assert treeviz.search(nested[0], "alphabeta:order=best").leaves == fewest
    assert fewest <= treeviz.search(nested[0]).leaves
    assert treeviz.search(nested[0], "alphabeta:order=worst").leaves > fewest or depth == 1


def test_a_faster_win_and_a_slower_loss_are_preferred():
    win = treeviz.search("tictactoe", position="..O/XX./O..")
    assert (win.move, win.value) == ("5", WIN - 1)
    assert "a win in 1 ply" in win.headline()
    loss = treeviz.search("tictactoe", position=".O./.X./..X O to move")
    assert (loss.move, loss.value) == ("0", 4 - WIN)
    assert treeviz.search("tictactoe", "alphabeta:win_distance=off", position=".O./.X./..X O to move").value == -WIN
