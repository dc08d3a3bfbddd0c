"""Random trees that meet a lecturer's constraints. One seed always gives the same trees."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from random import Random
from typing import NamedTuple, TypeAlias

from treeviz_traces.errors import LimitError, TreevizError

NestedTree: TypeAlias = "int | list[NestedTree]"
MAX_LEAVES = 4096
MAX_DEPTH = 40
_DEPTH_OF_A_DEEP_CUTOFF = 4
_LEAF_VISITS_A_TREE = 1_500_000
_CHANGES_A_SHAPE = 300
_CHANCE_OF_AN_EARLY_LEAF = 0.3


class Span(NamedTuple):
    """Whole numbers, both ends included."""

    low: int
    high: int


@dataclass(frozen=True)
class Constraints:
    """`branching` has a span for each ply; its last holds for the plies below. Leaves differ if `values` has room."""

    depth: Span
    branching: tuple[Span, ...]
    values: Span | None = None
    cutoffs: int = 0
    deep_cutoff: bool = False
    max_moves_first: bool = True
    strict: bool = False

    def __post_init__(self) -> None:
        if self.depth.low < 1 or min(span.low for span in self.branching) < 1:
            raise TreevizError("depth and branching must be 1 or more.")
        if self.depth.high > MAX_DEPTH or self._most_leaves() > MAX_LEAVES:
            raise LimitError(f"a generated tree is limited to {MAX_DEPTH} plies and {MAX_LEAVES:,} leaves.")
        if self.deep_cutoff and self.depth.high < _DEPTH_OF_A_DEEP_CUTOFF:
            raise TreevizError(f"a deep cutoff needs a depth of {_DEPTH_OF_A_DEEP_CUTOFF} or more.")

    def children(self, ply: int) -> Span:
        return self.branching[min(ply, len(self.branching) - 1)]

    def _most_leaves(self) -> int:
        leaves = 1
        for ply in range(self.depth.high):
            leaves *= self.children(ply).high
        return leaves


class Cutoffs(NamedTuple):
    """Those that skip a move. A deep one rests on a bound from above the parent."""

    all: int
    deep: int


def random_trees(constraints: Constraints, seed: int) -> Iterator[NestedTree]:
    """Each differs from those before it."""
    random = Random(seed)
    made: list[NestedTree] = []
    while True:
        made.append(_find_tree(constraints, random, made))
        yield made[-1]


def count_cutoffs(tree: NestedTree, max_moves_first: bool = True, strict: bool = False) -> Cutoffs:
    """A bare alpha-beta that knows whose bound it cuts on, which is quick enough to try thousands of trees."""
    cutoffs = deep = 0

    def closes(best: float, limit: float) -> bool:
        return best > limit if strict else best >= limit

    def negamax(node: NestedTree, sign: int, alpha: float, beta: float, parents_beta: float) -> float:
        nonlocal cutoffs, deep
        if not isinstance(node, list):
            return sign * node
        best = -inf
        for tried, child in enumerate(node, 1):
            best = max(best, -negamax(child, -sign, -beta, -max(alpha, best), -best))
            if tried < len(node) and closes(best, beta):
                cutoffs += 1
                deep += not closes(best, parents_beta)
                break
        return best

    negamax(tree, 1 if max_moves_first else -1, -inf, inf, inf)
    return Cutoffs(cutoffs, deep)


def _find_tree(wanted: Constraints, random: Random, taken: list[NestedTree]) -> NestedTree:
    """Climb from a random tree by exchanging leaves: drawing afresh would rarely meet a hard constraint."""
    work = most_cutoffs = 0
    while work < _LEAF_VISITS_A_TREE:
        tree = _random_shape(wanted, random)
        slots = list(_leaf_slots(tree))
        for (siblings, place), value in zip(slots, _random_values(wanted.values, len(slots), random), strict=True):
            siblings[place] = value
        shortfall = inf
        exchanged = [slots[0], slots[0]]
        for _ in range(min(_CHANGES_A_SHAPE + 20 * len(slots), _LEAF_VISITS_A_TREE // len(slots))):
            found = count_cutoffs(tree, wanted.max_moves_first, wanted.strict)
            missing = max(0, wanted.cutoffs - found.all) + (wanted.deep_cutoff and not found.deep)
            if not missing and tree not in taken:
                return tree
            if missing > shortfall:
                _exchange(*exchanged)
            shortfall, most_cutoffs = min(shortfall, missing), max(most_cutoffs, found.all)
            exchanged = random.choices(slots, k=2)
            _exchange(*exchanged)
            work += len(slots) + 10
    raise _not_found(wanted, most_cutoffs, len(taken))


def _not_found(wanted: Constraints, most_cutoffs: int, made: int) -> TreevizError:
    if most_cutoffs < wanted.cutoffs:
        cause = f"no tree of this shape with {wanted.cutoffs} cutoffs: the most was {most_cutoffs}"
    else:
        cause = f"only {made} different trees of this kind" if made else "no tree of this kind with a deep cutoff"
    return TreevizError(f"found {cause}. Ask for less, or for more depth, branching or values.")


def _random_shape(wanted: Constraints, random: Random, ply: int = 0) -> list[NestedTree]:
    def is_leaf() -> bool:
        may_end = ply + 1 >= wanted.depth.low
        return ply + 1 == wanted.depth.high or (may_end and random.random() < _CHANCE_OF_AN_EARLY_LEAF)

    children = random.randint(*wanted.children(ply))
    return [0 if is_leaf() else _random_shape(wanted, random, ply + 1) for _ in range(children)]


def _random_values(span: Span | None, leaves: int, random: Random) -> list[int]:
    low, high = span or (1, max(20, leaves))
    values = range(low, high + 1)
    return random.sample(values, leaves) if len(values) >= leaves else random.choices(values, k=leaves)


_Slot: TypeAlias = tuple[list[NestedTree], int]


def _leaf_slots(tree: list[NestedTree]) -> Iterator[_Slot]:
    for place, child in enumerate(tree):
        yield from _leaf_slots(child) if isinstance(child, list) else [(tree, place)]


def _exchange(one: _Slot, other: _Slot) -> None:
    one[0][one[1]], other[0][other[1]] = other[0][other[1]], one[0][one[1]]
