"""The figures and drawings that a request asks for, which all picture formats share."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from treeviz.exporting.figure.drawing import Drawing
from treeviz.exporting.figure.model import Figure
from treeviz.exporting.figure.page import Page
from treeviz.exporting.figure.reading import FigureOptions, read_figure
from treeviz.exporting.figure.sheets import answer_sheet, blank_sheet
from treeviz.exporting.request import Output, Request
from treeviz_traces.errors import LimitError, TreevizError
from treeviz_traces.search import Search

if TYPE_CHECKING:
    from treeviz.checker.findings import Finding

MAX_PAGES = 1000
MAX_FIGURE_LEAVES = 10_000
_WHOLE_LEAVES = 100
_FOLDED_LEAVES = 30
_EXERCISE_LEAVES = 256


def figure_of(request: Request, search: Search, whole_leaves: int = _WHOLE_LEAVES) -> Figure:
    if request.leaves is not None and not 1 <= request.leaves <= MAX_FIGURE_LEAVES:
        raise LimitError(f"a figure can have from 1 to {MAX_FIGURE_LEAVES:,} leaves, not {request.leaves:,}.")
    leaves = request.leaves or whole_leaves, request.leaves or _FOLDED_LEAVES
    findings = _findings(request, search.index) if request.findings else None
    options = FigureOptions(request.selector.plies, *leaves, request.step, request.steps, request.own_numbers, findings)
    return read_figure(search.node(request.selector.path or ()), options, request.trace.complete)


def single_figure(request: Request, whole_leaves: int = _WHOLE_LEAVES) -> Figure:
    """Of the chosen search. By default the last or, where findings are asked for, the first that has one."""
    trace, index = request.trace, request.selector.search
    if index is None and request.findings and len(trace) > 1:
        index = next((finding.search for finding in _findings(request, None)), None)
    search = trace.search(index)
    figure = figure_of(request, search, whole_leaves)
    which = [f"This is search {search.index}, of 0 to {len(trace) - 1}."] * (len(trace) > 1)
    return replace(figure, notes=[*which, *figure.notes])


def exercises(request: Request) -> Iterator[tuple[str, Search, Figure]]:
    """Each selected search with its name and whole figure: all of them by default."""
    searches = request.selector.searches(request.trace) or [request.trace.search()]
    _refuse_too_many(len(searches), "Choose one with --search.")
    for search in searches:
        if search.is_mcts:
            raise TreevizError("an MCTS search rests on random games, so it cannot be set as an exercise.")
        figure = figure_of(request, search, _EXERCISE_LEAVES)
        if figure.is_too_large:
            raise LimitError(
                f"this tree is too large for an exercise, which has at most {request.leaves or _EXERCISE_LEAVES} "
                "leaves. Take a smaller one, or export a part of it with --path or --plies."
            )
        if not figure.root.children:
            raise TreevizError("this tree is a single node, so there is nothing to work out.")
        yield f"Exercise {search.index + 1}" if len(request.trace) > 1 else "Exercise", search, figure


def drawings(request: Request, output: Output) -> list[Drawing]:
    figures = list(_sheets(request)) if request.sheet else [single_figure(request)]
    _refuse_too_many(len(figures[0].captions), "Choose a part with --path or --plies.")
    pages = [drawing for figure in figures for drawing in Page(figure).drawings()]
    output.pages, output.is_folded = len(pages), any(figure.is_too_large for figure in figures)
    return pages


def _findings(request: Request, search: int | None) -> Sequence["Finding"]:
    from treeviz.checker.api import check

    return check(request.trace, search=search, progress=request.progress).findings


def _sheets(request: Request) -> Iterator[Figure]:
    for name, search, figure in exercises(request):
        yield blank_sheet(figure, search, name) if request.sheet == "blank" else answer_sheet(figure, name)


def _refuse_too_many(pages: int, remedy: str) -> None:
    if pages > MAX_PAGES:
        raise LimitError(f"that makes {pages:,} pages, and the limit is {MAX_PAGES:,}. {remedy}")
