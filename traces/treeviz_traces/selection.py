"""The selector that works wherever a trace is read: one search, one subtree, so many plies."""

from dataclasses import dataclass

import numpy as np

from treeviz_traces.copying import Copier
from treeviz_traces.errors import TreevizError
from treeviz_traces.files import PathLike
from treeviz_traces.moves import Moves, format_moves, parse_moves
from treeviz_traces.node import Node
from treeviz_traces.recording import Recording
from treeviz_traces.records import Budget, Result
from treeviz_traces.rows import CORE_COLUMNS, DETAIL_COLUMNS
from treeviz_traces.search import Search
from treeviz_traces.trace import Trace
from treeviz_traces.vocabulary import EXIT
from treeviz_traces.writer import EventWriter


@dataclass(frozen=True)
class Selector:
    """`search` counts from 0. `plies` counts from the end of `path`."""

    search: int | None = None
    path: Moves | None = None
    plies: int | None = None

    def __post_init__(self) -> None:
        if self.plies is not None and self.plies < 0:
            raise TreevizError(f"plies must be 0 or more, not {self.plies}.")

    def node(self, trace: Trace) -> Node:
        """The top of the selected subtree, in the last search by default."""
        return trace.search(self.search).node(self.path or ())

    def searches(self, trace: Trace) -> list[Search]:
        """All searches by default, unless a path is given: that belongs to one."""
        return trace.searches if self.search is None and not self.path else [trace.search(self.search)]

    def extract(self, trace: Trace, output: PathLike | None = None) -> Trace:
        """A trace of the selection alone. The path's node is its root, and deeper plies are left out."""
        if output is None and self == Selector():
            return trace
        with Recording(output, Budget(plies=self.plies), trace.name) as recording:
            writer = recording.writer
            writer.describe_trace(trace.info if trace.complete else {**trace.info, "cut_short": True})
            for file, lines in trace.catalogue.sources.items():
                writer.add_source(file, lines)
            for search in self.searches(trace):
                if parse_moves(self.path):
                    _copy_subtree(self.node(trace), writer)
                else:
                    _copy_search(search, writer)
        return recording.trace


def _copy_search(search: Search, writer: EventWriter) -> None:
    writer.begin_search(search.info)
    Copier(search.catalogue, writer).copy(search.rows(CORE_COLUMNS + DETAIL_COLUMNS), search.is_mcts)
    if search.complete:
        writer.end_search(search.result, search.totals)


def _copy_subtree(top: Node, writer: EventWriter) -> None:
    search = top.search
    if top.is_pruned:
        raise TreevizError(f"{format_moves(top.path)} was skipped, so nothing was recorded under it.")
    writer.begin_search({**search.info, "path": [*search.info.get("path", ()), *top.path]})
    steps = [top.step]
    if search.is_mcts:
        on_path = np.asarray(search.paths.path) == search.paths.path[top.step]
        steps = np.flatnonzero(on_path & (search.columns(["event"])["event"] != EXIT)).tolist()
    copier = Copier(search.catalogue, writer)
    for step in steps:
        rows = search.rows(CORE_COLUMNS + DETAIL_COLUMNS, step, search.structure.end[step] + 1)
        copier.copy(rows, search.is_mcts)
    best = top.best
    if top.closing is not None:
        total = top.closing.in_root_view().total
        value = total / top.visits if total is not None and top.visits else top.value
        writer.end_search(Result(value, best.name if best else None))
