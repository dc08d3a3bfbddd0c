"""Merging two searches by move path into one timeline, in the first one's order."""

# Compiled by mypyc.

from typing import Final, final

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from treeviz.analysis.outline import ASIDE, UNNAMED, Outline
from treeviz_traces.vocabulary import (
    CUTOFF,
    DEPTH_LIMIT,
    ENTER,
    EVALUATION,
    EXIT,
    GAME_OVER,
    LEAF,
    LEFT_OUT,
    NO_REASON,
    PRUNED,
)

ABSENT: Final = -1
_SAMPLED_LEAVES: Final = 4096

# The bits of a node's context. The first three are handed down from its ancestors.
MARKS_BITS: Final = 8  # the low marks on A's path, then those on B's
REORDERED: Final = 1 << 16  # on the way here, the two had tried different moves first
_INHERITED: Final = (1 << 17) - 1
REPEATED: Final = 1 << 17  # its own side searched this move again later
TOO_EARLY: Final = 1 << 18  # tried before the move on which the other side stopped
REASON_SHIFT: Final = 19  # above this: the reason why the other side did not search it


@final
class Numbers:
    """A list of integers that keeps its memory when it shrinks."""

    def __init__(self) -> None:
        self.items = vec[i32]()
        self.size: i64 = 0

    def push(self, item: i64) -> None:
        if self.size == len(self.items):
            self.items = append(self.items, i32(item))
        else:
            self.items[self.size] = i32(item)
        self.size += 1

    def pop(self) -> i64:
        self.size -= 1
        return self.at(self.size)

    def at(self, index: i64) -> i64:
        return i64(self.items[index])


@final
class _Family:
    """The children of one side's node, and for each the index of its partner on the other side."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.rows, self.keys, self.partners, self.repeats = Numbers(), Numbers(), Numbers(), Numbers()
        self.parent: i64 = ABSENT
        self.last_searched: i64 = ABSENT
        self.has_unnamed = False
        self.stop_reason: i64 = NO_REASON

    def gather(self, parent: i64) -> None:
        event, move, end, reason = self.outline.event, self.outline.move, self.outline.end, self.outline.reason
        self.rows.size = self.keys.size = self.partners.size = self.repeats.size = 0
        self.parent, self.last_searched, self.has_unnamed = parent, ABSENT, False
        stop = len(end) if parent < 0 else i64(end[parent])
        self.stop_reason = NO_REASON if parent < 0 else i64(reason[stop])
        row = parent + 1
        while row < stop:
            if event[row] != PRUNED:
                self.last_searched = self.rows.size
                self.has_unnamed = self.has_unnamed or move[row] == UNNAMED
            elif self.stop_reason == NO_REASON:
                self.stop_reason = i64(reason[row]) or CUTOFF
            self.rows.push(row)
            self.keys.push(i64(move[row]))
            self.partners.push(ABSENT)
            self.repeats.push(0)
            row = i64(end[row]) + 1

    def key_by_place(self) -> None:
        place: i64 = ASIDE
        for index in range(self.keys.size):
            if self.keys.at(index) != ASIDE:
                place += 1
                self.keys.items[index] = i32(place)

    def next_move(self, index: i64) -> i64:
        """The first index from here that is the search of a move that counts, or the size."""
        while index < self.keys.size and (self.repeats.at(index) != 0 or self.keys.at(index) <= ASIDE):
            index += 1
        return index


@final
class Aligner:
    """`run` fills three tables.

    The timeline, in runs: from `run_step`, A shows its rows from `run_a` and B from `run_b`, or waits (ABSENT).
    Gaps, the subtrees that one side alone searched: their step, their context, and the other side's parent row.
    Steps at which a shared node's numbers are `unequal`; the first of those that are evaluated leaves; and
    the nodes whose unrecorded subtrees were `miscounted`.
    """

    def __init__(self, a: Outline, b: Outline, compares_values: bool) -> None:
        self._a, self._b = a, b
        self._family_a, self._family_b = _Family(a), _Family(b)
        self._compares_values = compares_values
        self._tasks, self._earlier = Numbers(), Numbers()
        self._latest = vec[i32]()
        self._alike_from: i64 = 0
        self._alike_until: i64 = 0
        self._alike_offset: i64 = 0
        self._next_a: i64 = ABSENT
        self._next_b: i64 = ABSENT
        self.steps: i64 = 0
        self.run_step, self.run_a, self.run_b = Numbers(), Numbers(), Numbers()
        self.gap_step, self.gap_context, self.gap_other = Numbers(), Numbers(), Numbers()
        self.unequal, self.unequal_leaves, self.miscounted = Numbers(), Numbers(), Numbers()
        self.first_reordered: i64 = ABSENT

    def run(self, root_keys_a: vec[i32], root_keys_b: vec[i32]) -> None:
        """Roots with equal keys are paired."""
        self._family_a.gather(ABSENT)
        self._family_b.gather(ABSENT)
        self._family_a.keys.items, self._family_b.keys.items = root_keys_a, root_keys_b
        self._match()
        self._schedule(0, len(root_keys_a))
        tasks = self._tasks
        while tasks.size:
            other, context, b, a = tasks.pop(), tasks.pop(), tasks.pop(), tasks.pop()
            if a == ABSENT or b == ABSENT or self._a.event[a] == PRUNED or self._b.event[b] == PRUNED:
                self._pass_alone(a, b, context, other)
            elif self._a.event[a] == EXIT or (self._a.event[a] == LEAF and self._b.event[b] == LEAF):
                self._compare(a, b, self.steps)
                self._emit(a, b, 1)
            elif self._are_alike(a, b):
                self._pass_together(a, b)
            else:
                self._open(a, b, context)

    def _open(self, a: i64, b: i64, context: i64) -> None:
        family_a, family_b = self._family_a, self._family_b
        family_a.gather(a)
        family_b.gather(b)
        close_a = i64(self._a.end[a]) if self._a.event[a] == ENTER else ABSENT
        close_b = i64(self._b.end[b]) if self._b.event[b] == ENTER else ABSENT
        if close_a == ABSENT or close_b == ABSENT:
            is_childless = family_a.rows.size + family_b.rows.size == 0
            if is_childless or family_a.stop_reason == LEFT_OUT or family_b.stop_reason == LEFT_OUT:
                self._compare(a, b, self.steps)
        if family_a.has_unnamed or family_b.has_unnamed:
            family_a.key_by_place()
            family_b.key_by_place()
        self._match()
        reordered_from = self._first_out_of_order()
        if reordered_from < family_a.rows.size and self.first_reordered == ABSENT:
            self.first_reordered = self.steps
        self._emit(a, b, 1)
        self._push(close_a, close_b, 0, ABSENT)
        marks = i64(self._a.marks[a]) | (i64(self._b.marks[b]) << MARKS_BITS)
        self._schedule((context & _INHERITED) | marks, reordered_from)

    def _match(self) -> None:
        """Pair children with equal keys. Of several searches of one move the last counts, so pair from the end."""
        a, b = self._family_a, self._family_b
        self._index(a)
        self._forget(a)
        self._index(b)
        latest, earlier = self._latest, self._earlier
        for index in range(a.keys.size - 1, -1, -1):
            key = a.keys.at(index)
            partner = i64(latest[key])
            if partner != ABSENT:
                a.partners.items[index], b.partners.items[partner] = i32(partner), i32(index)
                latest[key] = earlier.items[partner]
        self._forget(b)

    def _index(self, family: _Family) -> None:
        """Note the latest child with each key, and for each child the one before it with the same key."""
        self._earlier.size = 0
        for index in range(family.keys.size):
            key = family.keys.at(index)
            while key >= len(self._latest):
                self._latest = append(self._latest, ABSENT)
            earlier = i64(self._latest[key])
            if earlier != ABSENT and key > ASIDE:
                family.repeats.items[earlier] = 1
            self._earlier.push(earlier)
            self._latest[key] = i32(index)

    def _forget(self, family: _Family) -> None:
        for index in range(family.keys.size):
            self._latest[family.keys.at(index)] = ABSENT

    def _first_out_of_order(self) -> i64:
        """The index of A's first child that B did not try in the same turn, or A's number of children."""
        a, b = self._family_a, self._family_b
        index_a, index_b = a.next_move(0), b.next_move(0)
        while index_a <= a.last_searched and index_b <= b.last_searched:
            if a.partners.at(index_a) != index_b:
                return index_a
            index_a, index_b = a.next_move(index_a + 1), b.next_move(index_b + 1)
        return a.rows.size

    def _schedule(self, context: i64, reordered_from: i64) -> None:
        """Stack the children, last first. Those of B alone stay in front of their next shared sibling."""
        a, b = self._family_a, self._family_b
        self._schedule_b_alone(b.rows.size, context | (REORDERED if reordered_from < a.rows.size else 0))
        for index in range(a.rows.size - 1, -1, -1):
            partner = a.partners.at(index)
            here = context | (REORDERED if index >= reordered_from else 0)
            row_a, row_b = a.rows.at(index), ABSENT if partner == ABSENT else b.rows.at(partner)
            if partner == ABSENT or self._b.event[row_b] == PRUNED:
                self._push(row_a, row_b, here | _evidence(a, index, b, row_b), b.parent)
            elif self._a.event[row_a] == PRUNED:
                self._push(row_a, row_b, here | _evidence(b, partner, a, row_a), a.parent)
            else:
                self._push(row_a, row_b, here, ABSENT)
            self._schedule_b_alone(partner, here)

    def _schedule_b_alone(self, before: i64, context: i64) -> None:
        a, b = self._family_a, self._family_b
        index = before - 1
        while index >= 0 and b.partners.at(index) == ABSENT:
            self._push(ABSENT, b.rows.at(index), context | _evidence(b, index, a, ABSENT), a.parent)
            index -= 1

    def _push(self, a: i64, b: i64, context: i64, other: i64) -> None:
        self._tasks.push(a)
        self._tasks.push(b)
        self._tasks.push(context)
        self._tasks.push(other)

    def _pass_alone(self, a: i64, b: i64, context: i64, other: i64) -> None:
        """Go through a subtree, a skipped move or an EXIT, of which one side at most searched anything."""
        in_a = a != ABSENT and self._a.event[a] <= LEAF
        in_b = b != ABSENT and self._b.event[b] <= LEAF
        if in_a or in_b:
            self.gap_step.push(self.steps)
            self.gap_context.push(context)
            self.gap_other.push(other)
        self._emit(a, b, 1)
        if in_a:
            self._emit(a + 1, ABSENT, i64(self._a.end[a]) - a)
        elif in_b:
            self._emit(ABSENT, b + 1, i64(self._b.end[b]) - b)

    def _pass_together(self, a: i64, b: i64) -> None:
        """Go through two subtrees of one shape."""
        event, value_a, value_b = self._a.event, self._a.value, self._b.value
        length = i64(self._a.end[a]) - a + 1
        for inside in range(length):
            if _differ(value_a[a + inside], value_b[b + inside]) and event[a + inside] != ENTER:
                self._compare(a + inside, b + inside, self.steps + inside)
        self._emit(a, b, length)

    def _compare(self, a: i64, b: i64, step: i64) -> None:
        """Each row may open or close its node."""
        end_a, end_b = i64(self._a.end[a]), i64(self._b.end[b])
        close_a, close_b = max(a, end_a), max(b, end_b)
        reason_a, reason_b = i64(self._a.reason[close_a]), i64(self._b.reason[close_b])
        is_left_out = reason_a == LEFT_OUT or reason_b == LEFT_OUT
        if is_left_out and self._a.size(min(a, end_a)) != self._b.size(min(b, end_b)):
            self.miscounted.push(step)
        if self._compares_values and _differ(self._a.value[close_a], self._b.value[close_b]):
            self.unequal.push(step)
            is_sampled = self.unequal_leaves.size < _SAMPLED_LEAVES and a == end_a and b == end_b
            if is_sampled and _evaluated(reason_a) and _evaluated(reason_b):
                self.unequal_leaves.push(step)

    def _are_alike(self, a: i64, b: i64) -> bool:
        """Whether two subtrees have the same events and moves, row by row. No stretch is read twice in a row."""
        last, offset = i64(self._a.end[a]), b - a
        if last + offset != i64(self._b.end[b]) or len(self._a.left_out_before) + len(self._b.left_out_before):
            return False
        if offset != self._alike_offset or not self._alike_from <= a < self._alike_until:
            event_a, move_a, event_b, move_b = self._a.event, self._a.move, self._b.event, self._b.move
            row = a + 1
            while row <= last and event_a[row] == event_b[row + offset] and move_a[row] == move_b[row + offset]:
                row += 1
            self._alike_from, self._alike_until, self._alike_offset = a, row, offset
        return last < self._alike_until

    def _emit(self, a: i64, b: i64, length: i64) -> None:
        if length == 0:
            return
        if a != self._next_a or b != self._next_b:
            self.run_step.push(self.steps)
            self.run_a.push(a)
            self.run_b.push(b)
        self._next_a = ABSENT if a == ABSENT else a + length
        self._next_b = ABSENT if b == ABSENT else b + length
        self.steps += length


def _evidence(own: _Family, index: i64, other: _Family, skipped_row: i64) -> i64:
    """Why `other` did not search this child of `own`, as bits of a context."""
    reason = NO_REASON if skipped_row == ABSENT else i64(other.outline.reason[skipped_row])
    evidence = (reason or other.stop_reason) << REASON_SHIFT
    if own.repeats.at(index):
        evidence |= REPEATED
    if other.last_searched != ABSENT:
        stopper = other.partners.at(other.last_searched)
        if stopper == ABSENT or stopper > index:
            evidence |= TOO_EARLY
    return evidence


def _differ(first: float, second: float) -> bool:
    """False where either is not known."""
    return first < second or first > second


def _evaluated(reason: i64) -> bool:
    return reason in (NO_REASON, DEPTH_LIMIT, GAME_OVER, EVALUATION)
