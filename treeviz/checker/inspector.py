"""What a family of rules implements."""

# Compiled by mypyc.

from mypy_extensions import i64

from treeviz.checker.ledger import Ledger
from treeviz.checker.visit import Visit


class Inspector:
    """One is made for each trace. It opens an account for each of its rules, and overrides the hooks it needs."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self.reads_leaves = False
        self.is_for_mcts = False

    def see_leaf(self, leaf: Visit) -> None:
        """Called only if `reads_leaves` is set."""

    def see_node(self, node: Visit) -> None:
        """The node has closed. Its children are `ledger.visits[node.slot + 1 : node.end]`."""

    def see_simulation(self, length: i64) -> None:
        """MCTS: a simulation went down `ledger.visits[:length]`, and `ledger.tree` is as it was before."""

    def end_search(self) -> None:
        pass

    def end_trace(self) -> None:
        pass
