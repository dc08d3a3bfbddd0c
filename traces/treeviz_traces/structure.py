"""The shape of one search, worked out from its events. A node is known by the step that opens it."""

# Compiled by mypyc.

from collections.abc import Iterable

from librt.vecs import append, vec
from mypy_extensions import i32, i64

from treeviz_traces.errors import TraceError
from treeviz_traces.rows import Rows
from treeviz_traces.vocabulary import ENTER, EXIT, LEAF, PRUNED


class Structure:
    """Three columns with a row for each event.

    `parent` is the step of the parent's ENTER, or -1 for a root; for an EXIT it is its own ENTER.
    `end` is the step of a node's EXIT: its own step if it needs none, the last step if it was left open.
    `nodes_before` counts the ENTER and LEAF events before a step, and has one more row for the total.
    """

    def __init__(self, batches: Iterable[Rows], events: i64) -> None:
        parent = vec[i32]([0] * events)
        end = vec[i32]([i32(events - 1)] * events)
        nodes_before = vec[i32]([0] * (events + 1))
        step: i64 = 0
        nodes: i32 = 0
        current: i64 = -1
        for rows in batches:
            for event in rows.event:
                parent[step] = i32(current)
                if event == ENTER:
                    current = step
                    nodes += 1
                else:
                    end[step] = i32(step)
                    if event == LEAF:
                        nodes += 1
                    elif current < 0:
                        raise TraceError(f"event {step} of this search belongs to no node.")
                    elif event == EXIT:
                        end[current] = i32(step)
                        current = i64(parent[current])
                step += 1
                nodes_before[step] = nodes
        self.parent = parent
        self.end = end
        self.nodes_before = nodes_before

    def children(self, step: i64) -> vec[i32]:
        """The steps of a node's children and skipped moves, then of its EXIT. For -1, the roots."""
        found = vec[i32]()
        last = len(self.end) - 1 if step < 0 else i64(self.end[step])
        child = step + 1
        while child <= last:
            found = append(found, i32(child))
            child = i64(self.end[child]) + 1
        return found


class PathTable:
    """The distinct move paths of a search, numbered as they first appear: for MCTS, its nodes.

    `path` has a row for each event; `parent`, `move` and `last_step` (of an ENTER or LEAF) one for each path.
    """

    def __init__(self, batches: Iterable[Rows], events: i64) -> None:
        path = vec[i32]([0] * events)
        parent, move, last_step = vec[i32](), vec[i32](), vec[i32]()
        numbers: dict[int, int] = {}
        step: i64 = 0
        current: i64 = -1
        for rows in batches:
            for row in range(len(rows.event)):
                event = rows.event[row]
                path[step] = i32(current)
                if event == EXIT:
                    current = i64(parent[current])
                elif event != PRUNED:
                    edge = ((current + 1) << 32) + i64(rows.move[row]) + 2 if current >= 0 else 0
                    number: i64 = numbers.setdefault(edge, len(numbers))
                    if number == len(parent):
                        parent, move = append(parent, i32(current)), append(move, rows.move[row])
                        last_step = append(last_step, i32(step))
                    path[step], last_step[number] = i32(number), i32(step)
                    if event == ENTER:
                        current = number
                step += 1
        self.path = path
        self.parent = parent
        self.move = move
        self.last_step = last_step
