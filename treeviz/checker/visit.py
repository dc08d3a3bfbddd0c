"""What the rules know of one node."""

# Compiled by mypyc.

from math import inf, isinf
from typing import Final, final

from mypy_extensions import i64

from treeviz.reporting.wording import number
from treeviz_traces.vocabulary import NEGATED, UNKNOWN

INFINITY: Final[float] = inf
_ROUNDING: Final = 1e-9
_WIDEST_NULL_WINDOW: Final = 1.0

# Traits: bits that the pass works out for each node.
HAS_WINDOW: Final = 1 << 0  # its window was recorded, not derived from its ancestors' values
OPTIONAL: Final = 1 << 1  # its parent may drop its value: a probe, or a search that was repeated
REPEATS: Final = 1 << 2  # it searches a move again
FLOOR_PROVEN: Final = 1 << 3  # its mover gets at least its value
CEILING_PROVEN: Final = 1 << 4  # its mover gets at most its value
UNJUDGED: Final = 1 << 5  # a value that it depends on is missing from the trace
OWN_VALUE: Final = 1 << 6  # it may have a value of its own above its children's: stand-pat, futility
STOPPED: Final = 1 << 7  # it skipped moves as a cutoff
RESUMED: Final = 1 << 8  # and then searched another
CLAIMS_CUTOFF: Final = 1 << 9  # the window on its first PRUNED is closed
ODD_VALUE: Final = 1 << 10  # its value cannot be compared
GUESSED: Final = 1 << 11  # its value rests on an evaluation at the depth limit
PRUNES_FORWARD: Final = 1 << 12  # it skipped a move, and gave futility as the reason
NAMES_CUTOFF: Final = 1 << 13  # its first PRUNED has that reason: in a captured trace, a test of the window alone
# These are handed up to every ancestor.
INTERRUPTED: Final = 1 << 14
STATE_CHANGED: Final = 1 << 15


@final
class Visit:
    """Numbers are in the view of the node's mover, who always maximises, so that each rule is written once.

    `worth`, `low` and `high` are `value`, `alpha` and `beta` in the view of its parent's mover.
    The pass reuses these objects: a rule must not keep one.
    """

    def __init__(self, slot: i64) -> None:
        self.slot = slot  # on the pass's stack, where its children take the next ones
        self.parent: i64 = -1
        self.place: i64 = 0  # among its siblings, skipped ones included
        self.step: i64 = 0
        self.ply: i64 = 0
        self.move: i64 = 0
        self.side: i64 = 0
        self.sign = 1.0  # turns the mover's view into the root's
        self.depth: i64 = 0
        self.marks: i64 = 0
        self.key: i64 = 0
        self.traits: i64 = 0
        self.flagged: i64 = 0  # a bit for each rule
        self.is_leaf = False
        self.is_turned = False  # its mover is not its parent's
        self.alpha = self.beta = self.low = self.high = UNKNOWN

        self.value = self.worth = UNKNOWN
        self.bound: i64 = 0
        self.reason: i64 = 0
        self.site: i64 = 0  # where it returned
        self.size: i64 = 1
        self.least_size: i64 = 1  # with the best move first everywhere
        self.height: i64 = 0
        self.line_length: i64 = 0  # plies to the end of the game on the best line, or -1
        self.line_site: i64 = 0  # where that line's leaf returned

        # The rest is set only for a node with children.
        self.call_site: i64 = 0
        self.stop_site: i64 = 0
        self.last_key: i64 = 0
        self.chosen: i64 = 0
        self.events: i64 = 0  # its children and skipped moves so far
        self.end: i64 = 0  # the slot after its last child
        self.start = UNKNOWN  # the stand-pat score
        self.reach = UNKNOWN  # the best of all values so far, optional ones included
        self.reach_at_stop = UNKNOWN
        self.best = UNKNOWN  # the best of the values that count
        self.best_slot: i64 = -1  # of the first child with that value
        self.counted: i64 = 0
        self.floor = self.ceiling = UNKNOWN  # the window that it used, which may be narrower than it was given

        # MCTS only. Here `value` and the totals are in the root's view, and a count of -1 is not known.
        self.branch: i64 = -1  # its move path's place in the tree
        self.visits_before: i64 = -1
        self.visits: i64 = -1
        self.total_before = self.total = self.prior = UNKNOWN

    def say(self, value: float) -> str:
        """A number in the mover's view, as this node's code saw it."""
        return number(value if self.maximises() else -value)

    def say_window(self, low: float, high: float) -> str:
        ends = (low, high) if self.maximises() else (high, low)
        return f"({self.say(ends[0])}, {self.say(ends[1])})"

    def word(self, for_maximiser: str, for_minimiser: str) -> str:
        return for_maximiser if self.maximises() else for_minimiser

    def maximises(self) -> bool:
        """Whether the node's code wants its own numbers high."""
        return (self.sign > 0) == (self.marks & NEGATED == 0)


def above(first: float, second: float) -> bool:
    """Greater, and by more than the rounding of a sum such as `alpha + 0.01`."""
    if not first > second:
        return False
    if isinf(first) or isinf(second) or first - second >= 1.0:
        return True
    return first - second > _ROUNDING * max(1.0, abs(first))


def is_null_window(low: float, high: float) -> bool:
    return low <= high and not isinf(low) and not above(high - low, _WIDEST_NULL_WINDOW)
