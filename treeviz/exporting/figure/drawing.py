"""The three kinds of mark that every picture format can make. Lengths are CSS pixels; y points down."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Final, Literal, NamedTuple, TypeAlias
from unicodedata import east_asian_width

INK: Final = "#111111"
SOFT_INK: Final = "#555B64"
GREY: Final = "#8A8F98"
PALE_GREY: Final = "#EEF0F2"
PAPER: Final = "#FFFFFF"
BLUE: Final = "#0072B2"
PALE_BLUE: Final = "#DCEDF7"
ORANGE: Final = "#C25400"
PALE_ORANGE: Final = "#FCE9D9"
WINE: Final = "#882255"

DASH: Final = (4.0, 3.0)
POINTS_A_PIXEL: Final = 0.75
SHARE_BEFORE_ANCHOR: Final = {"start": 0.0, "middle": 0.5}
Point: TypeAlias = tuple[float, float]

# In ems of DejaVu Sans, the widest font that a figure is set in.
_WIDTHS = (
    dict.fromkeys(" ,.:;'|!ijlI/", 0.33)
    | dict.fromkeys("-()[]frt", 0.41)
    | dict.fromkeys("ABCDEFGHKNOPQRSTUVXYZ", 0.74)
    | dict.fromkeys("=+<>≤≥∞→×#&Mw", 0.85)
    | dict.fromkeys("mW@%…", 1.0)
)
_USUAL_WIDTH = 0.64


class Pen(NamedTuple):
    """An empty colour is not painted."""

    colour: str = INK
    width: float = 1.0
    fill: str = ""
    dashed: bool = False


class Line(NamedTuple):
    """With a fill it is closed: a polygon."""

    points: tuple[Point, ...]
    pen: Pen


class Box(NamedTuple):
    """A rectangle around its centre. Corners as round as can be make a circle."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    pen: Pen


class Label(NamedTuple):
    """One line of text, with the middle of its digits at `y`."""

    x: float
    y: float
    text: str
    size: float = 12
    colour: str = INK
    anchor: Literal["start", "middle"] = "middle"

    @property
    def baseline(self) -> float:
        return self.y + 0.36 * self.size


Mark: TypeAlias = Line | Box | Label


@dataclass(frozen=True)
class Drawing:
    """Later marks cover earlier ones."""

    width: float
    height: float
    marks: Sequence[Mark]
    title: str


def text_width(text: str, size: float = 12) -> float:
    return size * sum(_WIDTHS.get(sign, 1.0 if east_asian_width(sign) in "WF" else _USUAL_WIDTH) for sign in text)


def wrapped(text: str, width: float, size: float) -> list[str]:
    lines: list[str] = []
    for word in (piece for whole in text.split() for piece in _pieces(whole, width, size)):
        if lines and text_width(f"{lines[-1]} {word}", size) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def _pieces(word: str, width: float, size: float) -> list[str]:
    """The word itself, unless it is wider than a line."""
    return [word] if text_width(word, size) <= width else textwrap.wrap(word, int(width / size))
