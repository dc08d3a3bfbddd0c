"""Where each node stands. It has room for the most that it ever shows, so nothing moves between steps."""

from dataclasses import dataclass
from itertools import zip_longest
from math import log10
from typing import TypeAlias

from treeviz.exporting.figure.drawing import Point, text_width
from treeviz.exporting.figure.model import FigureNode

VALUE_SIZE = 14
LINE_HEIGHT = 15
_GAP = 9
_SHORTEST_EDGE = 64
_LONGEST_EDGE = 190
_UPRIGHT = 26
_WIDEST_NAME_ON_A_SLANT = 16

# The left and right ends of a subtree in each of its rows, measured from its top node.
_Outline: TypeAlias = list[tuple[float, float]]


@dataclass
class Place:
    """The centre and size of a node's shape. The edges to its children part at `fork_y`.

    The edge from its parent slants down to `knee_y`, and is upright from there, under a long name.
    """

    width: float
    height: float
    x: float = 0.0
    y: float = 0.0
    fork_y: float = 0.0
    knee_y: float = 0.0

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @property
    def bottom(self) -> float:
        return self.y + self.height / 2

    @property
    def knee(self) -> Point:
        return self.x, self.knee_y

    @property
    def fork(self) -> Point:
        return self.x, self.fork_y

    @property
    def window_x(self) -> float:
        return self.x + self.width / 2 + 7


class Layout:
    """A tidy tree: subtrees are pushed together until their outlines meet (Kennedy, "Drawing Trees", 1996)."""

    def __init__(self, root: FigureNode) -> None:
        self.places = {node: Place(*_size(node)) for node in root.walk()}
        outline = self._pack(root)
        left = min(left for left, _ in outline)
        self.width = max(right for _, right in outline) - left
        self.places[root].x = -left
        self.rows = [[root]]
        while below := [child for node in self.rows[-1] for child in node.children]:
            self.rows.append(below)
        self.height = self._stack_rows()

    def shift(self, right: float, down: float) -> None:
        for place in self.places.values():
            place.x += right
            place.y, place.fork_y, place.knee_y = place.y + down, place.fork_y + down, place.knee_y + down

    def _pack(self, node: FigureNode) -> _Outline:
        """Leaves each child's `x` relative to its parent's."""
        outlines = [self._pack(child) for child in node.children]
        from_left = _pushed_together(outlines)
        from_right = _pushed_together([[(-right, -left) for left, right in outline] for outline in outlines[::-1]])
        offsets = [(one - other) / 2 for one, other in zip(from_left, from_right[::-1], strict=True)]
        below: _Outline = []
        for child, outline, offset in zip(node.children, outlines, offsets, strict=True):
            self.places[child].x = offset - (offsets[0] + offsets[-1]) / 2
            below = _joined(below, outline, self.places[child].x)
        return [_reach(node, self.places[node]), *below]

    def _stack_rows(self) -> float:
        top = bottom = 0.0
        for row in self.rows:
            has_long_names = any(text_width(node.move) > _WIDEST_NAME_ON_A_SLANT for node in row)
            top += _UPRIGHT / 2 * has_long_names
            height = max(self.places[node].height for node in row)
            hanging = max(LINE_HEIGHT * len(lines_under(node)) + 9 * bool(node.folded_nodes) for node in row)
            bottom = top + height + hanging
            widest_fan = 0.0
            for node in row:
                place = self.places[node]
                place.y = top + height / 2
                place.knee_y = top - _UPRIGHT if has_long_names else place.top
                place.fork_y = bottom + 3 if hanging else place.bottom
                for child in node.children:
                    widest_fan = max(widest_fan, abs(self.places[child].x))
                    self.places[child].x += place.x
            top = bottom + min(max(_SHORTEST_EDGE, widest_fan / 3), _LONGEST_EDGE)
        return bottom


def lines_under(node: FigureNode) -> list[str]:
    return [f"{node.folded_nodes:,}"] * bool(node.folded_nodes) + [node.remark] * bool(node.remark)


def bar_length(nodes: int) -> float:
    return 6 + 6 * log10(nodes)


def _size(node: FigureNode) -> tuple[float, float]:
    texts = [node.preview, *(state.text for state in node.states)]
    widest = max(
        text_width(line, 12 if node.shape == "run" else VALUE_SIZE) for text in texts for line in text.split("\n")
    )
    has_two_lines = any("\n" in text for text in texts)
    if node.shape in ("max", "min"):
        return (max(44, widest + 12), 50) if has_two_lines else (max(52, 1.5 * widest + 8), 44)
    if node.shape == "chance":
        return (max(40, widest + 12 + 8 * has_two_lines),) * 2
    if node.shape == "table":
        return max(44, 1.5 * widest + 8), 40
    return max(30, widest + 12), 42 if has_two_lines else 30


def _reach(node: FigureNode, place: Place) -> tuple[float, float]:
    centred = [place.width + 8 * node.is_repeated, *map(text_width, [node.move, *lines_under(node)])]
    half = max(*centred, bar_length(node.folded_nodes or 1)) / 2
    window = max((text_width(line) for state in node.states for line in state.window), default=0)
    return -half, max(half, place.window_x + window if window else 0)


def _pushed_together(outlines: list[_Outline]) -> list[float]:
    offsets: list[float] = []
    placed: _Outline = []
    for outline in outlines:
        rows = zip(placed, outline, strict=False)
        gap = 2 * _GAP if min(len(placed), len(outline)) > 1 else _GAP
        offsets.append(max((right - left + gap for (_, right), (left, _) in rows), default=0))
        placed = _joined(placed, outline, offsets[-1])
    return offsets


def _joined(first: _Outline, second: _Outline, offset: float) -> _Outline:
    moved = [(left + offset, right + offset) for left, right in second]
    return [((one or other)[0], (other or one)[1]) for one, other in zip_longest(first, moved)]
