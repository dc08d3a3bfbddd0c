"""The rule that each simulation adds one visit, and its reward, to each node on its path."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from treeviz.checker.inspector import Inspector
from treeviz.checker.ledger import Ledger
from treeviz.checker.rule import Rule
from treeviz.checker.visit import Visit
from treeviz.reporting.wording import number
from treeviz_traces.vocabulary import NEGATED

COUNTS: Final = Rule(
    name="mcts-counts",
    level="error",
    summary="visits or totals do not add up",
    why="""
        Each simulation must add one visit and its reward to every node on its path, from the leaf to the root. A
        total that is assigned, a node that is passed over or counted twice, or a mean that is divided by the wrong
        count makes selection steer by numbers that are not the means of the results.""",
    faulty="""
        for node in path:
            node.visits += 1
            node.total = reward""",
    mended="""
        for node in path:
            node.visits += 1
            node.total += reward""",
    allowed="running means, several rollouts for one leaf, virtual losses, a kept subtree, and shared positions.",
    needs="no simulation gives a node's visits both before and after",
)

# A log's numbers may have been printed with few digits.
_PRINTED_ERROR: Final = 0.011
_PRINTED_SHARE: Final = 2e-5
_COMPUTED_ERROR: Final = 1e-5


@final
class Counts(Inspector):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self.is_for_mcts = True
        self._account = ledger.account(COUNTS)

    def see_simulation(self, length: i64) -> None:
        ledger, tree = self.ledger, self.ledger.tree
        due: i64 = 0  # the visits that this simulation gave the last node
        for ply in range(length):
            node = ledger.visits[ply]
            # Another path may lead to the same position, and add to it between this path's visits.
            is_shared = ply > 0 and (node.key != 0 or ledger.is_captured)
            left = tree.visits[node.branch] if node.branch >= 0 else -1
            is_stated = node.visits_before >= 0
            before = node.visits_before if is_stated else left
            if node.visits < 0 or before < 0:
                continue
            self._account.judged = True
            gain = node.visits - before
            if gain <= 0 or (due and gain != due and (is_stated or not is_shared)):
                self._flag_visits(node, before, node.visits, max(due, 1))
                return
            if is_stated and 0 <= left != before and not (is_shared or ledger.is_captured):
                self._flag_visits(node, left, node.visits, gain)
                return
            if is_stated or not is_shared:
                due = gain
                total_before = node.total_before if is_stated else tree.total[node.branch]
                if self._is_off(node, node.total - total_before, gain):
                    self._flag_total(node, total_before)
                    return

    def _is_off(self, node: Visit, gain: float, visits: i64) -> bool:
        """Unknown numbers compare as equal."""
        error = (_COMPUTED_ERROR if self.ledger.is_captured else _PRINTED_ERROR) + _PRINTED_SHARE * abs(node.total)
        return abs(gain - node.value) > error and abs(gain - node.value * float(visits)) > error

    def _flag_visits(self, node: Visit, before: i64, after: i64, due: i64) -> None:
        tally = self.ledger.flag(self._account, node, node.site)
        if tally.is_new:
            tally.explain(
                f"{self.ledger.where(node)} had {before} {'visit' if before == 1 else 'visits'} before a simulation "
                f"went through it, and {after} after, not {before + due}.",
                "Add one visit to each node on the path, from the leaf up to the root itself, and nowhere else.",
            )

    def _flag_total(self, node: Visit, before: float) -> None:
        tally = self.ledger.flag(self._account, node, node.site)
        if not tally.is_new:
            return
        sign = -1.0 if node.marks & NEGATED else 1.0
        mend = "Add the simulation's reward, and nothing else, to the total of each node on the path."
        if node.total == node.value:
            mend = "The total was replaced by the latest reward: add it, with `+=`."
        elif self.ledger.info.get("keeps_means"):
            mend = "Count the visit first, then move the mean: `mean += (reward - mean) / visits`."
        tally.explain(
            f"{self.ledger.where(node)} had the total {number(sign * before)} and got the reward "
            f"{number(sign * node.value)}, but its total became {number(sign * node.total)}, not "
            f"{number(sign * (before + node.value))}.",
            mend,
        )
