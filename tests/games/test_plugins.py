import random
import sys

import pytest

import treeviz
from treeviz_engine.registry import make_agent, make_evaluation, make_game
from treeviz_engine.spec import Trust

SOURCE = """
import random

def score(state, player, weight=1):
    return weight * (state.stores[player - 1] - state.stores[2 - player])

def one_argument(state):
    return 0

def forgets_to_return(state, player):
    pass

def last(state):
    return int(state.moves[-1])

def anything(state):
    return random.choice(state.moves)

def cheat(state):
    return 9

class Counter:
    def __init__(self, start=0):
        self.turn = start

    def __call__(self, state):
        self.turn += 1
        return state.moves[self.turn - 1]

def network(states):
    return [({state.moves[-1]: 1}, 0) for state in states]
"""


@pytest.fixture
def file(tmp_path):
    folder = tmp_path / "my bots é"
    folder.mkdir()
    (folder / "bots.py").write_bytes(b"\xef\xbb\xbf" + SOURCE.replace("\n", "\r\n").encode())
    return folder / "bots.py"


@pytest.mark.parametrize("moves", ["", "0"])
def test_an_evaluation_gives_what_the_same_built_in_one_gives(file, moves):
    built_in = treeviz.search("kalah", "alphabeta:depth=3", moves=moves)
    own = treeviz.search("kalah", f"alphabeta:eval={file}:score,depth=3", moves=moves)
    assert (own.move, own.value, own.nodes) == (built_in.move, built_in.value, built_in.nodes)
    assert treeviz.search("kalah", f"alphabeta:depth=3,eval={file}:score(weight=2)", moves=moves).value == 2 * own.value


def test_an_evaluation_may_name_its_terms():
    game = make_game("kalah", "2 5")
    evaluation = make_evaluation(lambda state, player: {"a": player, "b": state.stores[0]}, game)
    assert (evaluation.terms(game, 1), evaluation.evaluate(game, 1)) == ({"a": 2, "b": 2}, 4)


def test_agents_and_networks(cli, file):
    assert cli("search", "connect4", f"{file}:last", "--json").json()["move"] == "6"
    assert cli("search", "kalah", f"puct:network={file}:network,simulations=50", "--json").json()["move"] == "5"
    assert treeviz.search("tictactoe", lambda state: 4).move == "4"


def test_a_class_is_made_afresh_for_each_game(file):
    game = make_game("connect4")
    agent = make_agent(f"{file}:Counter:start=2", game)
    assert [agent.decide(game).move for _ in range(2)] == [2, 3]
    agent.new_game()
    assert agent.decide(game).move == 2


def test_a_seed_reaches_the_random_module_and_leaves_it_as_it_was(file):
    before = random.getstate()
    games = [treeviz.play("connect4", f"{file}:anything", against="random", seed=seed).moves for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]
    assert random.getstate() == before


def test_an_agent_may_spoil_its_copy_of_the_state():
    def vandal(board):
        move = next(iter(board.legal_moves))
        board.clear()
        return move

    assert treeviz.search("chess", vandal).move in make_game("chess").legal_names()


def test_a_file_runs_once_until_it_changes_and_hides_no_library(tmp_path, capsys):
    (tmp_path / "neighbour_of_json.py").write_text("MOVE = 3")
    file, library = tmp_path / "json.py", sys.modules["json"]
    for answer, expected in [("MOVE + 0", "3"), ("MOVE + 0", "3"), ("MOVE + 1", "4")]:
        file.write_text(f"from neighbour_of_json import MOVE\nprint('loaded')\ndef bot(state): return {answer}")
        assert treeviz.search("connect4", f"{file}:bot").move == expected
    assert capsys.readouterr().out == "loaded\n" * 2
    assert sys.modules["json"] is library


@pytest.mark.parametrize(
    ("game", "agent", "cause"),
    [
        ("kalah", "FILE:lats", "Did you mean 'last'"),
        ("kalah", "FILE", "bots.py:network"),
        ("kalah", "FILE:cheat", "played 9, but the legal moves are 0, 1"),
        ("kalah", "FILE:Counter:strat=1", "Did you mean 'start'"),
        ("kalah", "FILE:score", "called as score(state)"),
        ("kalah", "alphabeta:eval=FILE:one_argument", "called as one_argument(state, player)"),
        ("kalah", "alphabeta:eval=FILE:forgets_to_return", "gave None"),
        ("connect4", "alphabeta:depth=2,eval=FILE:score", "line 5, in score: AttributeError"),
        ("connect4", "puct:network=resnet", "FILE.py:NAME"),
        ("FILE:Counter", "first", "lacks to_move, moves, outcome, after"),
        ("FILE:last", "first", "missing 1 required"),
    ],
)
def test_mistakes_get_one_line(cli, file, game, agent, cause):
    assert cause in cli("search", *(spec.replace("FILE", str(file)) for spec in (game, agent))).refusal()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def bot(:", "SyntaxError"),
        ("import nowhere", "line 1, in <module>: ModuleNotFoundError"),
        ("move = input()", "__main__"),
        ("raise SystemExit", "__main__"),
    ],
)
def test_a_file_that_does_not_load(cli, tmp_path, source, cause):
    (tmp_path / "broken.py").write_text(source)
    assert cause in cli("search", "kalah", f"{tmp_path}/broken.py:bot").refusal()


@pytest.mark.parametrize("agent", ["FILE:last", "puct:network=FILE:network", "mcts:eval=FILE:score", "human"])
def test_a_browser_reaches_no_file_and_no_keyboard(file, agent):
    with pytest.raises(treeviz.TreevizError, match="command line only"):
        make_agent(agent.replace("FILE", str(file)), make_game("kalah"), Trust.BROWSER)
