"""Searches of nested lists that are independent of the engine: an oracle, and one that records itself."""

from dataclasses import replace
from math import inf

from hypothesis import strategies as st

import treeviz

TEXTBOOK = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
_subtrees = st.recursive(st.integers(-4, 4), lambda children: st.lists(children, min_size=1, max_size=4), max_leaves=25)
ragged_trees = st.lists(_subtrees, min_size=1, max_size=4)


def brute_force(tree, maximising=True):
    if not isinstance(tree, list):
        return tree
    return (max if maximising else min)(brute_force(child, not maximising) for child in tree)


def negamax(recorder, tree, move=None, alpha=-inf, beta=inf, colour=1):
    recorder.enter(move, alpha, beta)
    if not isinstance(tree, list):
        return recorder.exit(colour * tree)
    best, choice = -inf, None
    for index, child in enumerate(tree):
        value = -negamax(recorder, child, index, -beta, -max(alpha, best), -colour)
        if value > best:
            best, choice = value, index
        if best >= beta:
            recorder.pruned(range(index + 1, len(tree)))
            break
    return recorder.exit(best, best=choice)


def recorded(*trees, path=None, budget=None):
    with treeviz.Recorder(path, convention="negamax", budget=budget) as recorder:
        for tree in trees:
            negamax(recorder, tree)
    return recorder.trace


def all_events(trace, **blanked):
    return [[replace(event, **blanked) for event in search.events()] for search in trace]
