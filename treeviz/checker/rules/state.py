"""Rules on making and undoing moves, judged by position keys."""

# Compiled by mypyc.

from typing import Final, final

from treeviz.checker.calls import call_site
from treeviz.checker.inspector import Inspector
from treeviz.checker.ledger import HIDDEN_STATE, REAL_MOVES, Ledger
from treeviz.checker.rule import Rule
from treeviz.checker.visit import INTERRUPTED, OPTIONAL, STATE_CHANGED, STOPPED, Visit

NOT_RESTORED: Final = Rule(
    name="state-not-restored",
    level="error",
    summary="the position differs after undo",
    why="""
        A search that makes and undoes moves on one board must leave the board as it found it. If one way out of
        the loop skips the undo, or a "copy" shares its rows with the original, every later move is searched on a
        position that cannot arise.""",
    faulty="""
        board.play(move)
        score = -search(board, -beta, -alpha)
        if score >= beta:
            return score
        board.undo(move)""",
    mended="""
        board.play(move)
        score = -search(board, -beta, -alpha)
        board.undo(move)
        if score >= beta:
            return score""",
    allowed="a node that an exception or a clock unwound, and a root that plays its chosen move after its loop.",
    needs="no node has a position key on both its ENTER and its EXIT",
)
NOT_APPLIED: Final = Rule(
    name="move-not-applied",
    level="error",
    summary="children are the same position as their parent",
    why="""
        The move goes into one board and another is searched, or the function that makes the move returns a new
        position that is dropped. All moves then score alike, and the first is always played.""",
    faulty="""
        child = copy(board)
        child.play(move)
        score = -search(board, depth - 1)""",
    mended="""
        child = copy(board)
        child.play(move)
        score = -search(child, depth - 1)""",
    allowed="a pass or a null move, and equal keys with different values, which show that the key misses something.",
    needs="no node has two children with position keys",
    echo_of=("state-not-restored",),
)


@final
class State(Inspector):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger)
        self._not_restored = ledger.account(NOT_RESTORED)
        self._not_applied = ledger.account(NOT_APPLIED)

    def see_node(self, node: Visit) -> None:
        if node.key == 0:
            return
        if node.last_key != 0:
            self._not_restored.judged = True
            if node.last_key != node.key and not node.traits & (STATE_CHANGED | INTERRUPTED):
                self._flag_change(node)
        if node.counted >= 2 and node.best_slot >= 0:
            self._compare_children(node, self.ledger.visits[node.best_slot])

    def _flag_change(self, node: Visit) -> None:
        node.traits |= STATE_CHANGED
        tally = self.ledger.flag(self._not_restored, node, self.ledger.undo_site or node.site)
        if tally.is_new and self.ledger.undo_site:
            tally.is_shared = True
            tally.explain(
                f"{self.ledger.where(node)} called this function after each move, yet returned with a position that "
                "is not the one it was given, so later moves are searched on a wrong board.",
                "Take back everything that making the move changes: captures, counts and the turn too.",
            )
        elif tally.is_new:
            has_cut = node.traits & STOPPED != 0 or node.value >= node.beta
            tally.explain(
                f"{self.ledger.where(node)} returned{' at a cutoff' if has_cut else ''} with a position that is not "
                "the one it was given, so later moves are searched on a wrong board.",
                "Undo each move straight after its search, before any return or break; or search a deep copy.",
            )

    def _compare_children(self, node: Visit, best: Visit) -> None:
        ledger = self.ledger
        if best.key == 0:
            return
        self._not_applied.judged = True
        values_differ = False
        for slot in range(node.slot + 1, node.end):
            child = ledger.visits[slot]
            if not child.traits & OPTIONAL:
                if child.key != best.key:
                    ledger.techniques |= REAL_MOVES
                    return
                values_differ = values_differ or child.worth != best.worth
        is_parent = best.key >> ledger.mover_bits == node.key >> ledger.mover_bits
        if values_differ:
            if is_parent and not node.traits & INTERRUPTED:
                ledger.techniques |= HIDDEN_STATE
            return
        # Two moves can lead to one position, so equal siblings count only where no siblings ever differ.
        unless = HIDDEN_STATE if is_parent else HIDDEN_STATE | REAL_MOVES
        if not is_parent and node.size <= node.counted + 1:
            return
        tally = ledger.flag(self._not_applied, node, call_site(ledger, node, best), unless)
        if tally.is_new:
            tally.explain(
                f"{ledger.where(node)} searched {node.counted} different moves, but each child is "
                f"{'its own position, unchanged' if is_parent else 'the same position'}, so all scored "
                f"{node.say(best.worth)}.",
                "Pass on the position that the move was made in.",
            )
