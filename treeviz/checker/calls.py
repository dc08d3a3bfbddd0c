"""Look-ups among a closed node's children that several rules share."""

# Compiled by mypyc.

from typing import Final

from mypy_extensions import i64

from treeviz.checker.ledger import Ledger
from treeviz.checker.visit import Visit

_MOST_SIBLINGS_TRIED: Final = 64


def call_site(ledger: Ledger, node: Visit, child: Visit) -> i64:
    """Where the node searched this child. A leaf's site is its own return, so a sibling's call stands in."""
    if not ledger.is_captured:
        return node.site
    if not child.is_leaf and child.call_site:
        return child.call_site
    for slot in range(node.slot + 1, min(node.end, node.slot + _MOST_SIBLINGS_TRIED)):
        sibling = ledger.visits[slot]
        if not sibling.is_leaf and sibling.call_site:
            return sibling.call_site
    return node.site


def slot_of_move(ledger: Ledger, node: Visit, move: i64) -> i64:
    """The slot of the node's last search of this move, or -1."""
    if move >= 0:
        for slot in range(node.end - 1, node.slot, -1):
            if ledger.visits[slot].move == move:
                return slot
    return -1
