"""Tells from their values which of a node's fields are its move, its position, its prior and its player."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import pairwise
from math import nan
from statistics import mean

from treeviz.capturing.mcts.messages import CLASS_FIELD, PLAYER_NAME, Plan
from treeviz.capturing.mcts.simulations import Node, Step

_LONGEST_MOVE = 24
_LEAST_TURN_CHANGES = 0.55  # the share of moves that hand over the turn
_LEAST_PLAYER_CHANGES = 0.2  # for a field that looks like a player; in Dots and Boxes, most late moves earn another
_ROUNDING = 1e-4
_CELL = re.compile(r"[^\s,()\[\]]+")
_LEAST_CELLS = 6
_LAST_MOVER = re.compile(r"just_?(moved|played)|(last|prev(ious)?)_?(player|mover)|(moved|played)_?by|who_?moved", re.I)
_NEXT_MOVER = re.compile(r"to_?(move|play)|next_?(player|turn)|\.current_?player", re.I)


class Roles:
    """A role that no field plays is ""."""

    def __init__(self, plan: Plan, paths: list[list[Step]]) -> None:
        self._children: dict[Node, dict[Node, None]] = defaultdict(dict)
        for path in paths:
            for parent, child in pairwise(path):
                self._children[parent.node][child.node] = None
        self._root = paths[0][0].node
        self._nodes = list({child: None for children in self._children.values() for child in children})
        self.shares_nodes = sum(map(len, self._children.values())) > len(self._nodes)
        shared = Counter(name for node in self._nodes for name in node.fields)
        self._names = [name for name, count in shared.items() if count == len(self._nodes)]
        self._names = [name for name in self._names if name not in (plan.visits, plan.total)]
        self.state_classes = {
            str(value) for name in self._names if name.endswith(CLASS_FIELD) for value in self._values(name)
        }
        self._names = [name for name in self._names if not name.endswith(CLASS_FIELD)]
        self._move_names: dict[Node, dict[Node, str]] = defaultdict(dict)

        self.position = self._best(self._is_text, lambda name: mean(len(str(value)) for value in self._values(name)))
        self.move = self._best(self._is_move, lambda name: -len(set(self._values(name))))
        self.prior = self._best(self._is_prior, lambda name: 0)
        self.turn = self._best(self._is_turn, self._share_of_changes)
        if self.position == self.move and len(set(self._values(self.move))) < len(self._nodes) / 2:
            self.position = ""
        # Statistics for each (state, move) hold the position that the move is made in.
        self._is_position_before = bool(self.position) and self._siblings_agree(self.position)
        self.has_extra_turns = bool(self.turn) and self._share_of_changes(self.turn) < 1
        # Siblings share the player who moved into them, but after an extra turn not the one to move.
        self.turn_is_last_mover = self.has_extra_turns and self._siblings_agree(self.turn)

    def has_one_player(self) -> bool:
        return any(PLAYER_NAME.search(name) and len(set(self._values(name))) == 1 for name in self._names)

    def mover_in(self, name: str) -> int:
        """1 if the field holds who moved into a node, -1 if who moves next, and 0 if nothing tells."""
        if name not in self._names and (parents := name.partition(".")[2]) in self._names:
            return int(self.mover_in(parents) < 0)  # as in `parent.to_move`
        pairs = [other for other in self._names if len(set(self._values(other))) == 2]
        if name not in pairs:
            return 0
        # A field that is always the same as a telling one, or always its opposite, tells as much.
        for other in (name, *pairs):
            is_same = {own == its for own, its in zip(self._values(name), self._values(other), strict=True)}
            is_kin = len(is_same) == 1 and set(self._values(name)) == set(self._values(other))
            if is_kin and (other == name or not self.has_extra_turns) and (told := self._mover_told_by(other)):
                return told if is_same.pop() else -told
        return 0

    def _mover_told_by(self, name: str) -> int:
        if name == self.turn and self.has_extra_turns:
            return 1 if self.turn_is_last_mover else -1
        edges = [(parent, child) for parent, children in self._children.items() for child in children]
        told = {self._placer(name, parent, child) for parent, child in edges}
        if told in ({1}, {-1}):
            return told.pop()
        return bool(_LAST_MOVER.search(name)) - bool(_NEXT_MOVER.search(name))

    def _placer(self, name: str, parent: Node, child: Node) -> int:
        """1 if the move puts the child's mark on the board, -1 if the parent's, and else 0."""
        marks = [mark for _, mark in self._changed_cells(parent, child)]
        return (marks == [str(child.fields[name])]) - (marks == [str(parent.fields.get(name))])

    def position_at(self, path: list[Step], ply: int) -> str:
        ply += self._is_position_before
        return self._position_of(path[ply].node) if ply < len(path) else ""

    def prior_of(self, node: Node) -> float:
        prior = node.fields.get(self.prior)
        return float(prior) if isinstance(prior, int | float) else nan

    def move_name(self, parent: Node, child: Node) -> str:
        """Siblings' names always differ, since a path of names is what identifies a node."""
        known = self._move_names[parent]
        if child not in known:
            name = self._natural_name(parent, child) or str(child.index if child.holder is parent else len(known))
            known[child] = f"{name}#{len(known)}" if name in known.values() else name
        return known[child]

    def _natural_name(self, parent: Node, child: Node) -> str:
        if child.holder is parent and child.key is not None and len(child.key) <= _LONGEST_MOVE:
            return child.key
        if self.move and self.move != self.position and self.move in child.fields:
            return str(child.fields[self.move])
        if self._is_position_before:
            return ""
        changed, position = self._changed_cells(parent, child), self._position_of(child)
        if len(changed) == 1:
            return str(changed[0][0])
        return " ".join(position.split()) if len(position) <= _LONGEST_MOVE else ""

    def _changed_cells(self, parent: Node, child: Node) -> list[tuple[int, str]]:
        before, after = (_CELL.findall(self._position_of(node)) for node in (parent, child))
        if len(before) != len(after) or len(after) < _LEAST_CELLS:
            return []
        return [(cell, new) for cell, (old, new) in enumerate(zip(before, after, strict=True)) if old != new]

    def _position_of(self, node: Node) -> str:
        return str(node.fields.get(self.position, ""))

    def _siblings_agree(self, name: str) -> bool:
        return all(len({child.fields[name] for child in children}) == 1 for children in self._children.values())

    def _best(self, fits: Callable[[str], bool], merit: Callable[[str], float]) -> str:
        return max(filter(fits, self._names), key=merit, default="")

    def _values(self, name: str) -> list[object]:
        return [node.fields.get(name) for node in self._nodes]

    def _is_text(self, name: str) -> bool:
        """A whole state is the position only if no field of it is."""
        values = self._values(name)
        has_parts = any(other.startswith(f"{name}.") and self._is_text(other) for other in self._names)
        texts = {value for value in values if isinstance(value, str)}
        is_list_of_moves = (
            any(text.startswith("[") for text in texts) and len({len(_CELL.findall(text)) for text in texts}) > 1
        )
        return texts == set(values) and len(texts) > 2 and not (has_parts or is_list_of_moves)

    def _is_move(self, name: str) -> bool:
        values = self._values(name)
        if any(
            isinstance(value, float | bool) or len(str(value)) > _LONGEST_MOVE or "\n" in str(value) for value in values
        ):
            return False
        siblings = [[child.fields[name] for child in children] for children in self._children.values()]
        return all(len(set(group)) == len(group) for group in siblings)

    def _is_prior(self, name: str) -> bool:
        if not all(isinstance(value, float) and value >= 0 for value in self._values(name)):
            return False
        sums = [sum(float(str(child.fields[name])) for child in children) for children in self._children.values()]
        return abs(max(sums) - 1) < _ROUNDING

    def _is_turn(self, name: str) -> bool:
        values = set(self._values(name))
        least = _LEAST_PLAYER_CHANGES if values == {1, -1} or PLAYER_NAME.search(name) else _LEAST_TURN_CHANGES
        return len(values) == 2 and name != self.move and self._share_of_changes(name) >= least

    def _share_of_changes(self, name: str) -> float:
        """The root's player is often a stand-in, and a finished game need not hand over the turn."""
        changes = [
            parent.fields.get(name) != child.fields[name]
            for parent, children in self._children.items()
            if parent is not self._root
            for child in children
            if child in self._children
        ]
        return mean(changes) if changes else 0.0
