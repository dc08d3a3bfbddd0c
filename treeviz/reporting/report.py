"""The result of a command: a sentence, tables and charts, which any front end can show."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isinf, isnan
from pathlib import Path
from typing import Any, Literal

from treeviz.reporting.wording import number
from treeviz_traces.files import PathLike


@dataclass(frozen=True)
class Column:
    """`format` words a cell for people; csv gets the cell itself. None is an empty cell."""

    title: str
    format: Callable[[Any], str] | None = None

    def text(self, cell: object) -> str:
        if cell is None:
            return ""
        if self.format is not None:
            return self.format(cell)
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        if isinstance(cell, int):
            return f"{cell:,}"
        return number(cell) if isinstance(cell, float) else str(cell)


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[Column]
    rows: Sequence[Sequence[object]]

    def texts(self) -> list[list[str]]:
        return [[column.text(cell) for column, cell in zip(self.columns, row, strict=True)] for row in self.rows]

    def is_numeric(self, column: int) -> bool:
        return all(isinstance(row[column], int | float | None) for row in self.rows)


@dataclass(frozen=True)
class Series:
    """`errors` are the half-widths of intervals around `y`."""

    name: str
    x: Sequence[float | str]
    y: Sequence[float]
    errors: Sequence[float] | None = None


@dataclass(frozen=True)
class Chart:
    title: str
    x_title: str
    y_title: str
    series: Sequence[Series]
    kind: Literal["line", "bar", "scatter"] = "line"
    log_y: bool = False


@dataclass(frozen=True)
class Exhibit:
    """A part of a report that only its document has room for: a picture, a listing in fixed width, or prose."""

    title: str
    svg: str = ""
    listing: str = ""
    text: str = ""


class Report(ABC):
    """What the API returns wherever a command prints something."""

    @abstractmethod
    def headline(self) -> str:
        """The answer, in a sentence or two."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""

    def tables(self) -> list[Table]:
        return []

    def charts(self) -> list[Chart]:
        return []

    def notes(self) -> list[str]:
        """Paragraphs to follow the tables."""
        return []

    def exhibits(self) -> list[Exhibit]:
        return []

    def to_json(self) -> str:
        return json.dumps(jsonable(self.to_dict()))

    def save(self, path: PathLike, inputs: Sequence[PathLike | None] = ()) -> list[Path]:
        """Save the tables (csv, md, tex) or the charts (svg, png, pdf, html). Return the files written.

        None of them may be one of the `inputs`.
        """
        from treeviz.reporting.saving import save_report

        return save_report(self, Path(path), inputs)

    def _repr_pretty_(self, printer: Any, _is_cycle: bool) -> None:
        """What a notebook shows."""
        printer.text(str(self))

    def __str__(self) -> str:
        from treeviz.reporting.terminal import report_text

        return report_text(self)


def jsonable(item: Any) -> Any:
    """Infinities become "inf" and "-inf", NaN becomes null, and whole floats integers."""
    if isinstance(item, dict):
        return {key: jsonable(value) for key, value in item.items()}
    if isinstance(item, list | tuple):
        return [jsonable(value) for value in item]
    if isinstance(item, float):
        if isnan(item):
            return None
        if isinf(item):
            return "inf" if item > 0 else "-inf"
        return int(item) if item.is_integer() and abs(item) <= 2**53 else item
    return item
