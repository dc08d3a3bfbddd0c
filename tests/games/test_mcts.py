import random
from math import log, sqrt
from statistics import fmean, variance

import pytest

import treeviz
from treeviz_engine.mcts.agent import dirichlet
from treeviz_engine.registry import make_agent, make_game

THREE_WAYS = [[[0] * 2] * 2] * 3


def flat(*priors):
    """A network with these priors where they fit, and no opinion of any position."""
    return lambda states: [(dict(enumerate(priors)), 0) for _ in states]


def uniform(states):
    return [([1] * len(state.moves), 0) for state in states]


def random_position(spec, seed, moves_left):
    game, dice = make_game(spec), random.Random(seed)
    while not game.is_over():
        game.push(dice.choice(game.legal_names()))
    return game.played_names[:-moves_left]


def small_endings(spec):
    lines = [random_position(spec, seed, 5) for seed in range(40)]
    small = [moves for moves in lines if 20 < treeviz.search(spec, "minimax:nodes=5000", moves=moves).nodes < 5000]
    assert len(small) > 10
    return small


def sign(value):
    return (value > 0) - (value < 0)


def true_result(spec, moves, player):
    game = make_game(spec, moves)
    result = sign(treeviz.search(spec, "alphabeta:depth=end", moves=moves).value)
    return result if game.viewpoint() == player else -result


def test_priors_alone_share_out_the_visits():
    result = treeviz.search(THREE_WAYS, "puct:simulations=100,batch=1", network=flat(0.5, 0.3, 0.2))
    assert result.visits == {"0": 50, "1": 30, "2": 20}
    assert (result.move, result.simulations) == ("0", 100)


def test_uct_is_the_textbook_formula():
    rewards, visits = [0.5, -0.5, 0.0], [0, 0, 0]
    for done in range(300):
        scores = [mean + sqrt(2 * log(done) / n) if n else 1e9 for mean, n in zip(rewards, visits, strict=True)]
        visits[scores.index(max(scores))] += 1
    assert list(treeviz.search([1, -1, 0], "mcts:simulations=300,reward=result").visits.values()) == visits


@pytest.mark.parametrize("agent", ["mcts:simulations=3000", "puct:simulations=3000,c=2", "hybrid:simulations=3000"])
@pytest.mark.parametrize("spec", ["tictactoe", "kalah:pits=4,seeds=2"])
def test_it_keeps_a_won_or_drawn_ending(spec, agent):
    """In Kalah a player often moves twice, so this fails if the back-up assumes that they alternate."""
    for moves in small_endings(spec):
        player = make_game(spec, moves).mover()
        chosen = treeviz.search(spec, agent, moves=moves).move
        assert true_result(spec, [*moves, chosen], player) == true_result(spec, moves, player), moves


@pytest.mark.parametrize("depth", [0, 3])
@pytest.mark.parametrize("spec", ["tictactoe", "kalah:pits=3,seeds=2", "konane:size=4"])
def test_proofs_are_true(spec, depth):
    for moves in small_endings(spec):
        result = treeviz.search(spec, f"hybrid:simulations=100000,depth={depth}", moves=moves)
        assert result.proven
        assert sign(result.value) == true_result(spec, moves, make_game(spec, moves).mover()), moves


def test_hybrid_takes_the_fastest_win():
    assert treeviz.search("tictactoe", "hybrid", position="XO./OX./... X to move").move == "8"


@pytest.mark.parametrize("agent", ["mcts", "puct", "hybrid"])
def test_the_leaves_of_a_typed_tree_are_taken_as_they_are(agent):
    result = treeviz.search("[[2,4,6],[14,5,2],[3,12,8]]", agent)
    assert result.move == "2"
    assert result.value == pytest.approx(3, abs=2)


def test_chance_moves_by_its_odds():
    result = treeviz.search("examples/pig.py:Pig:goal=4", "mcts:simulations=3000", moves="roll")
    assert result.move is None
    assert list(result.visits.values()) == pytest.approx([500] * 6, abs=80)


@pytest.mark.parametrize("agent", ["mcts", "puct:noise=on,temperature=1", "hybrid", "mcts:eval=balanced"])
def test_the_same_seed_gives_the_same_search_traced_or_not(agent):
    def run(seed, **how):
        spec = f"{agent}{',' if ':' in agent else ':'}simulations=300,seed={seed}"
        return treeviz.search("connect4", spec, moves="3 3 4", **how)

    plain, traced = run(1), run(1, record=True)
    assert (plain.move, plain.value, plain.visits, plain.nodes) == (
        traced.move,
        traced.value,
        traced.visits,
        traced.nodes,
    )
    assert traced.trace.totals.nodes == plain.nodes
    assert (run(2).visits != plain.visits) == ("eval" not in agent)


@pytest.mark.parametrize("spec", ["kalah", "connect4", "examples/pig.py:Pig", "[[3,12,8],[2,4,6],[14,5,2]]"])
@pytest.mark.parametrize("agent", ["mcts:simulations=400", "puct:simulations=400,batch=4", "hybrid:simulations=400"])
def test_the_checker_finds_no_error_in_a_whole_game(spec, agent):
    game = treeviz.play(spec, agent, against=agent.replace("400", "60"), seed=1, record=True)
    assert game.is_over
    assert treeviz.check(game.trace).errors == []


def test_a_batch_spreads_out_under_virtual_loss():
    batches = []

    def network(states):
        batches.append(states)
        return uniform(states)

    result = treeviz.search("connect4", "puct:simulations=203,symmetry=off", network=network)
    assert [len(batch) for batch in batches[:3]] == [1, 7, 8]
    assert sum(map(len, batches[1:])) == result.simulations == sum(result.visits.values()) == 203
    assert result.nodes == 204


@pytest.mark.parametrize("spec", ["tictactoe", "connect4", "konane:size=6"])
def test_priors_come_back_from_a_symmetry_to_the_right_moves(spec):
    """The network likes the moves that keep most options open, which no symmetry changes."""
    seen = set()

    def network(states):
        seen.update(state.grid for state in states)
        return [(worth(state), 0) for state in states]

    def worth(state):
        rows = "/".join("".join(map(str, row)) for row in state.grid)
        position = f"{rows} {make_game(spec).player_names[state.to_move - 1]} to move"
        values = [
            treeviz.search(spec, "alphabeta:depth=1", position=position, moves=[move]).value for move in state.moves
        ]
        return [1 + abs(value) % 7 for value in values]

    moves = random_position(spec, 3, 5)
    plain = treeviz.search(spec, "puct:simulations=12,batch=1,symmetry=off", moves=moves, network=network)
    plain_grids = set(seen)
    assert treeviz.search(spec, "puct:simulations=12,batch=1", moves=moves, network=network).visits == plain.visits
    assert seen > plain_grids


def test_a_networks_value_is_for_the_side_to_move():
    def network(states):
        return [
            ([1] * len(state.moves), 0.9 if state.grid[1][1] == state.to_move else -0.9 * bool(state.grid[1][1]))
            for state in states
        ]

    for moves in ("", "0"):
        result = treeviz.search("tictactoe", "puct:simulations=200,c=1", moves=moves, network=network)
        assert (result.move, sign(result.value)) == ("4", 1)


@pytest.mark.parametrize("alpha", [1e-4, 0.03, 2])
def test_noise_is_dirichlet(alpha):
    dice = random.Random(0)
    draws = [dirichlet(4, alpha, dice) for _ in range(4000)]
    assert all(sum(draw) == pytest.approx(1) for draw in draws)
    assert fmean(draw[0] for draw in draws) == pytest.approx(1 / 4, abs=0.025)
    assert variance(draw[0] for draw in draws) == pytest.approx(3 / 16 / (4 * alpha + 1), rel=0.1)


def test_noise_takes_a_quarter_of_the_priors():
    agent = "puct:simulations=1000,batch=1,noise=on,alpha=0.0001"
    visits = treeviz.search(THREE_WAYS, agent, network=flat(0.6, 0.2, 0.2)).visits.values()
    gains = [count - kept for count, kept in zip(visits, (450, 150, 150), strict=True)]
    assert sorted(gains) == pytest.approx([0, 0, 250], abs=2)


def test_temperature():
    def run(seed):
        agent = f"puct:simulations=10,batch=1,temperature=0.5,seed={seed}"
        return treeviz.search(THREE_WAYS, agent, network=flat(0.5, 0.3, 0.2))

    assert list(run(0).probabilities.values()) == pytest.approx([25 / 38, 9 / 38, 4 / 38])
    assert [run(seed).move for seed in range(380)].count("0") == pytest.approx(250, abs=30)


@pytest.mark.parametrize(("spec", "keeps"), [("puct", True), ("puct:reuse=off", False), ("mcts", False)])
def test_the_subtree_of_the_move_is_kept(spec, keeps):
    game = make_game("connect4")
    agent = make_agent(f"{spec}{',' if ':' in spec else ':'}simulations=500", game)
    first = agent.decide(game)
    game.advance(first.move)
    inherited = sum(agent.decide(game).details["visits"].values()) - 500
    assert inherited == (first.details["visits"][first.move_name] - 1 if keeps else 0)


def test_a_time_limit_and_a_finished_game():
    assert treeviz.search("kalah", "mcts:time=0").simulations == 1
    over = treeviz.search("tictactoe", "mcts", moves="0 3 1 4 2", record=True)
    assert (over.move, over.value, over.trace.totals.nodes) == (None, -0.5, 1)


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (lambda states: [], "0 answers"),
        (lambda states: [([1, 1], 0)] * len(states), "2 priors for 9"),
        (lambda states: [([-1] * 9, 0)] * len(states), "not logits"),
        (lambda states: [({"a": 1}, 0)] * len(states), "no legal move"),
        (lambda states: [([1] * 9, 7)] * len(states), "not from -1 to 1"),
        (lambda states: [({0: 1, 1: 1, 2: 1}, 0 / (s.grid[0][2] - 1)) for s in states], r"ZeroDivision.* moves 2, "),
    ],
)
def test_a_networks_fault_is_named(network, cause):
    with pytest.raises(treeviz.TreevizError, match=cause):
        treeviz.search("tictactoe", "puct:symmetry=off", network=network)
