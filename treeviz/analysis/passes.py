"""Which pass of one search is held against which pass of the other."""

from collections import defaultdict

import numpy as np

from treeviz.analysis.compared import ComparedSearch
from treeviz_traces.vocabulary import UNKNOWN_DEPTH


def pass_depths(side: ComparedSearch) -> list[int | None]:
    depths = side.scope.take(["depth"], side.roots)["depth"].tolist()
    return [None if depth == UNKNOWN_DEPTH or side.search.is_mcts else depth for depth in depths]


def pair_passes(a: ComparedSearch, b: ComparedSearch) -> dict[int, int]:
    """From the number of a pass of A to that of its partner in B.

    Passes of equal depth are paired, the last with the last. Without depths to go by, they pair in order.
    The two deciding passes meet if neither has another partner, so that depth 5 can be held against depth 6.
    """
    if a.last_root is None or b.last_root is None:
        return {}
    last_a, last_b = int(np.searchsorted(a.roots, a.last_root)), int(np.searchsorted(b.roots, b.last_root))
    depths_a, depths_b = pass_depths(a), pass_depths(b)
    if None in depths_a + depths_b or len(set(depths_a)) == len(set(depths_b)) == 1:
        if min(len(depths_a), len(depths_b)) == 1:
            return {last_a: last_b}
        return {number: number for number in range(min(len(depths_a), len(depths_b)))}
    waiting = defaultdict(list)
    for number, depth in enumerate(depths_b):
        waiting[depth].append(number)
    pairs = {number: waiting[depth].pop() for number, depth in reversed(list(enumerate(depths_a))) if waiting[depth]}
    if last_a not in pairs and last_b not in pairs.values():
        pairs[last_a] = last_b
    return pairs
