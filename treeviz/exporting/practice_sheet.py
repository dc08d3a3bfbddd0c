"""An exercise as `viewer/assets/practice.js` takes it: the blank sheet, where its boxes are, and the answer key."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from treeviz.exporting.figure import glyphs
from treeviz.exporting.figure.layout import Layout
from treeviz.exporting.figure.model import FigureNode
from treeviz.exporting.figure.page import Page
from treeviz.exporting.figure.sheets import blank_sheet, task_of
from treeviz.exporting.formats.svg import svg_text
from treeviz.exporting.pictures import exercises
from treeviz.exporting.request import Request
from treeviz.reporting.report import jsonable
from treeviz.teaching.practice import AnswerKey

_ROOM_FOR_A_BOX = "\N{FIGURE SPACE}" * 5
_NAME_WIDTH = 18  # of "α=", before its box


def practice_sheets(request: Request) -> list[dict[str, Any]]:
    sheets = []
    for name, search, figure in exercises(request):
        blank = blank_sheet(figure, search, name, _ROOM_FOR_A_BOX)
        page = Page(replace(blank, title=""))
        opened = {node.step for node in figure.root.walk() if node.children}
        top = search.node(request.selector.path or ())
        boxes = list(_boxes(blank.root, page.layout, None))
        has_box = {(box["kind"], box["node"]) for box in boxes}
        questions = AnswerKey(search, opened).questions(top.step, top.path)
        sheets.append(
            {
                "name": name,
                "task": task_of(figure, search),
                "picture": svg_text(page.drawings()[0]),
                "width": page.width,
                "boxes": boxes,
                "questions": [asdict(question) for question in questions if (question.kind, question.node) in has_box],
            }
        )
    return list(jsonable(sheets))


def _boxes(node: FigureNode, layout: Layout, edge_above: int | None) -> Iterator[dict[str, Any]]:
    """In the order of the search. A skipped subtree has boxes too, or the sheet would give its cutoff away."""
    if not node.children:
        return
    place, window = layout.places[node], node.states[0].window

    def box(kind: str, about: FigureNode, label: str, x: float, y: float) -> dict[str, Any]:
        return {"kind": kind, "node": about.step, "under": edge_above, "label": label, "x": x, "y": y}

    for row, kind in enumerate(("alpha", "beta")[: len(window)]):
        yield box(kind, node, kind, place.window_x + _NAME_WIDTH, glyphs.window_y(place, row))
    for child in node.children:
        if window:
            middle = glyphs.cut_point(place, layout.places[child])
            yield box("cut", child, f"cut move {child.move}", *middle)
        yield from _boxes(child, layout, child.step)
    yield box("value", node, "value", place.x, glyphs.value_y(node.shape, place))
