"""The advice to try good moves first."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from treeviz.checker.calls import call_site
from treeviz.checker.inspector import Inspector
from treeviz.checker.ledger import Ledger
from treeviz.checker.rule import Rule
from treeviz.checker.visit import HAS_WINDOW, OPTIONAL, STOPPED, UNJUDGED, Visit

POOR_ORDERING: Final = Rule(
    name="poor-ordering",
    level="advice",
    summary="best moves come late; says how many nodes good ordering would save",
    why="""
        Alpha-beta prunes most when the move that causes a cutoff is tried first: all that is searched before it is
        wasted. A common slip is to sort the moves highest first for both sides, which gives MIN its worst move
        first.""",
    faulty="moves.sort(key=score_after, reverse=True)",
    mended="moves.sort(key=score_after, reverse=maximising)",
    allowed="a search of under 400 nodes, and one that would keep 60% of its nodes with each cutting move first.",
    needs="no node has a recorded window or a cutoff",
    echo_of=(
        "state-not-restored",
        "move-not-applied",
        "wrong-backup",
        "wrong-window",
        "unsound-cutoff",
        "missed-cutoff",
    ),
)

_LEAST_NODES: Final = 400
_LEAST_SHARE_SAVED: Final = 0.4
_LOPSIDED: Final = 0.25  # between the two sides' shares of first-move cutoffs


@final
class Cuts:
    """One side's cutoffs in one pass."""

    def __init__(self) -> None:
        self.all: i64 = 0
        self.on_first_move: i64 = 0

    def share(self) -> float:
        return float(self.on_first_move) / float(max(self.all, 1))


@final
class Ordering(Inspector):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._account = ledger.account(POOR_ORDERING)
        self._max, self._min = Cuts(), Cuts()
        self._most_wasted: i64 = 0
        self._worst_site: i64 = 0

    def see_node(self, node: Visit) -> None:
        visits = self.ledger.visits
        node.least_size = 1
        can_cut = node.traits & (HAS_WINDOW | STOPPED) != 0 and not node.traits & UNJUDGED
        if can_cut:
            self._account.judged = True
        if can_cut and node.best >= node.beta and node.best_slot >= 0 and node.alpha <= node.beta:
            self._see_cutoff(node, visits[node.best_slot])
        else:
            for slot in range(node.slot + 1, node.end):
                node.least_size += visits[slot].least_size
        if node.ply == 0:
            if self.ledger.pass_number == self.ledger.passes:
                self._judge_pass(node)
            self._max, self._min, self._most_wasted = Cuts(), Cuts(), 0

    def _see_cutoff(self, node: Visit, cutter: Visit) -> None:
        node.least_size += cutter.least_size
        cuts = self._max if node.sign > 0 else self._min
        cuts.all += 1
        before = self.ledger.visits[cutter.slot - 1]
        if before is node or (before.traits & OPTIONAL and before.slot == node.slot + 1):
            cuts.on_first_move += 1
        elif node.size - cutter.size > self._most_wasted:
            self._most_wasted, self._worst_site = node.size - cutter.size, call_site(self.ledger, node, cutter)

    def _judge_pass(self, root: Visit) -> None:
        saved = root.size - root.least_size
        if root.size < _LEAST_NODES or float(saved) < _LEAST_SHARE_SAVED * float(root.size):
            return
        tally = self.ledger.flag(self._account, root, self._worst_site)
        if tally.is_new:
            high, low = self._max.share(), self._min.share()
            mend = "Try the likeliest moves first: by a quick evaluation, a shallower search's best move, or killers."
            if abs(high - low) >= _LOPSIDED:
                mend = f"{'MIN' if low < high else 'MAX'} fares worse: sort each side's moves best first for that side."
            tally.explain(
                f"The first move caused {high:.0%} of MAX's cutoffs and {low:.0%} of MIN's. With each cutting move "
                f"first, about {int(saved):,} of {int(root.size):,} nodes would not be searched.",
                mend,
            )
