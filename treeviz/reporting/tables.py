"""A table as text: CSV, Markdown, LaTeX or HTML."""

import csv
import io
from collections.abc import Iterable

from treeviz.reporting.escaping import markdown_text, markup_text, spreadsheet_text, tex_text
from treeviz.reporting.report import Table, jsonable


def table_csv(table: Table) -> str:
    """The cells themselves, for a spreadsheet or a script; the other forms word them for people."""
    text = io.StringIO()
    rows = [[column.title for column in table.columns], *table.rows]
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, row) for row in rows)
    return text.getvalue()


def _csv_cell(cell: object) -> object:
    return jsonable(cell) if isinstance(cell, int | float | None) else spreadsheet_text(str(cell))


def table_markdown(table: Table) -> str:
    def line(cells: Iterable[str]) -> str:
        return f"| {' | '.join(cells)} |\n"

    head = line(markdown_text(column.title) for column in table.columns)
    rule = line("---:" if numeric else "---" for numeric in _numeric_columns(table))
    return head + rule + "".join(line(map(markdown_text, row)) for row in table.texts())


def table_latex(table: Table) -> str:
    """A `tabular` that needs no package."""

    def line(cells: Iterable[str]) -> str:
        return " & ".join(map(tex_text, cells)) + r" \\"

    alignment = "".join("r" if numeric else "l" for numeric in _numeric_columns(table))
    head = line(column.title for column in table.columns)
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\hline", head, r"\hline", *map(line, table.texts())]
    return "\n".join([*lines, r"\hline", r"\end{tabular}", ""])


def table_html(table: Table) -> str:
    classes = [' class="number"' if numeric else "" for numeric in _numeric_columns(table)]

    def line(tag: str, cells: Iterable[str]) -> str:
        marked = (f"<{tag}{kind}>{markup_text(cell)}</{tag}>" for kind, cell in zip(classes, cells, strict=True))
        return f"<tr>{''.join(marked)}</tr>\n"

    head = line("th", (column.title for column in table.columns))
    body = "".join(line("td", row) for row in table.texts())
    return f"<table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody>\n</table>\n"


def _numeric_columns(table: Table) -> list[bool]:
    return [table.is_numeric(column) for column in range(len(table.columns))]
