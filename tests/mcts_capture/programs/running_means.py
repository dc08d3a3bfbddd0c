"""A dataclass, a path list, priors, and running means for the side to move."""

import random
from dataclasses import dataclass, field

from games import playout


@dataclass
class Branch:
    share: float
    side: int
    tally: int = 0
    worth: float = 0.0
    twigs: dict = field(default_factory=dict)


def appeal(branch, twig):
    mine = twig.worth if twig.side == branch.side else -twig.worth
    return mine + 1.5 * twig.share * branch.tally**0.5 / (1 + twig.tally)


def spread(trail, result):
    for branch in trail:
        value = -result if branch.side else result
        branch.tally += 1
        branch.worth += (value - branch.worth) / branch.tally


def think(start, rounds):
    rng, root = random.Random(2), Branch(1.0, start.who)
    done = 0
    while done < rounds:
        state, trail = start, [root]
        while trail[-1].twigs:
            move, twig = max(trail[-1].twigs.items(), key=lambda pair: appeal(trail[-1], pair[1]))
            state = state.play(move)
            trail.append(twig)
        moves = state.moves()
        weights = [3 * place + 1 for place in range(len(moves))]
        for move, weight in zip(moves, weights, strict=True):
            trail[-1].twigs[move] = Branch(weight / sum(weights), state.play(move).who)
        spread(trail, playout(state, rng))
        done += 1
    return max(root.twigs, key=lambda move: root.twigs[move].tally)
