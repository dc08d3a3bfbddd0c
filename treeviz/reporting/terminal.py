"""A report on a terminal, with Rich. Users' text is never read as markup."""

from __future__ import annotations

import io
from typing import TYPE_CHECKING

from rich import box
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from treeviz.reporting.wording import printable

if TYPE_CHECKING:
    from treeviz.reporting.report import Report, Table

_WIDTH_OFF_TERMINAL = 200


def print_report(report: Report, to_stderr: bool = False) -> None:
    console = Console(stderr=to_stderr)
    if not console.is_terminal:
        console.width = _WIDTH_OFF_TERMINAL
    _render(report, console)


def report_text(report: Report) -> str:
    text = io.StringIO()
    _render(report, Console(file=text, width=_WIDTH_OFF_TERMINAL, force_terminal=False, force_jupyter=False))
    return text.getvalue().rstrip()


def _render(report: Report, console: Console) -> None:
    console.print(Text(printable(report.headline()), style="bold"), soft_wrap=True)
    for table in [table for table in report.tables() if table.rows]:
        console.print()
        if table.title:
            console.print(Text(printable(table.title), style="italic"), soft_wrap=True)
        console.print(_rich_table(table))
    for note in report.notes():
        console.print()
        console.print(Text(printable(note)), soft_wrap=True)


def _rich_table(table: Table) -> RichTable:
    drawn = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, column in enumerate(table.columns):
        justify: JustifyMethod = "right" if table.is_numeric(index) else "left"
        drawn.add_column(Text(printable(column.title)), justify=justify, overflow="fold")
    for row in table.texts():
        drawn.add_row(*(Text(printable(cell)) for cell in row))
    return drawn
