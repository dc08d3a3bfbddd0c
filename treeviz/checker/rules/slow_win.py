"""The advice to prefer a faster win and a slower loss."""

# Compiled by mypyc.

from typing import Final, final

from mypy_extensions import i64

from treeviz.checker.calls import slot_of_move
from treeviz.checker.inspector import Inspector
from treeviz.checker.ledger import Ledger
from treeviz.checker.rule import Rule
from treeviz.checker.visit import CEILING_PROVEN, FLOOR_PROVEN, OPTIONAL, UNJUDGED, Visit
from treeviz_traces.vocabulary import CHANCE

SLOW_WIN: Final = Rule(
    name="slow-win",
    level="advice",
    summary="a faster win, or a slower loss, was there and scored the same",
    why="""
        When all wins score alike, the search takes the first that it finds. It then passes over a win in one, can
        circle for ever in a game with repetitions, and gives up at once when it is losing.""",
    faulty="""
        if has_won(board, me):
            return WIN""",
    mended="""
        if has_won(board, me):
            return WIN - ply""",
    allowed="equal values that are not the highest or lowest in the search, and lines that end at the depth limit.",
    needs="no node closed with a value and children that have values",
    echo_of=("state-not-restored", "move-not-applied", "wrong-backup", "wrong-move"),
)


@final
class SlowWin(Inspector):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._account = ledger.account(SLOW_WIN)

    def see_node(self, node: Visit) -> None:
        node.line_length = -1
        if node.traits & UNJUDGED or node.best_slot < 0 or node.side == CHANCE:
            return
        self._account.judged = True
        if node.value != node.best or node.value == 0 or self.ledger.visits[node.best_slot].line_length < 0:
            return
        ideal = self._ideal_child(node)
        node.line_length, node.line_site = ideal.line_length + 1, ideal.line_site
        if node.ply == 0 and self.ledger.pass_number == self.ledger.passes:
            self._judge_root(node, ideal)

    def _ideal_child(self, node: Visit) -> Visit:
        """Of the children that earn the node's value: the shortest line if that is good, else the longest."""
        visits = self.ledger.visits
        ideal = visits[node.best_slot]
        for slot in range(node.best_slot + 1, node.end):
            child = visits[slot]
            is_proven = child.traits & (CEILING_PROVEN if child.is_turned else FLOOR_PROVEN)
            if child.worth == node.best and child.line_length >= 0 and is_proven and not child.traits & OPTIONAL:
                is_shorter, is_longer = child.line_length < ideal.line_length, child.line_length > ideal.line_length
                if is_shorter if node.best > 0 else is_longer:
                    ideal = child
        return ideal

    def _judge_root(self, root: Visit, ideal: Visit) -> None:
        ledger = self.ledger
        slot = slot_of_move(ledger, root, root.chosen if root.chosen >= 0 else ledger.result_move)
        if slot < 0:
            return
        chosen, is_win = ledger.visits[slot], root.best > 0
        lost_plies: i64 = (chosen.line_length - ideal.line_length) * (1 if is_win else -1)
        if chosen.worth != root.best or chosen.line_length < 0 or lost_plies <= 0:
            return
        if abs(root.best) < ledger.utmost(root.sign if is_win else -root.sign, 0):
            return
        tally = ledger.flag(self._account, root, ideal.line_site if ledger.is_captured else root.site)
        if tally.is_new:
            outcome = "wins" if is_win else "loses"
            tally.explain(
                f"Move {ledger.name(chosen)} was chosen and {outcome} at ply {chosen.line_length + 1}, but move "
                f"{ledger.name(ideal)} {outcome} at ply {ideal.line_length + 1}. Both scored {root.say(root.best)}.",
                "Take the ply off a win's score, and add it to a loss's.",
            )
