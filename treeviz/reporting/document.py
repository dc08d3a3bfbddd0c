"""A whole report as one document: its headline, tables, illustrations and notes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple
from urllib.parse import quote

from treeviz.reporting.charts import chart_picture
from treeviz.reporting.escaping import markdown_text, markup_text
from treeviz.reporting.report import Report
from treeviz.reporting.tables import table_html, table_markdown

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #111; background: #fff; max-width: 56rem; margin: 2rem auto;
  padding: 0 1rem; }
h1 { font-size: 1.3rem; } h2 { font-size: 1.05rem; margin-top: 2rem; } p { white-space: pre-wrap; }
table { border-collapse: collapse; border-block: 2px solid #111; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .8rem; text-align: left; } th { border-bottom: 1px solid #111; } .number { text-align: right; }
figure { margin: 2rem 0; break-inside: avoid; } svg { max-width: 100%; height: auto; }
"""


class Illustration(NamedTuple):
    title: str
    svg: str


def illustrations(report: Report) -> list[Illustration]:
    return [Illustration(chart.title, chart_picture(chart, "svg").decode()) for chart in report.charts()]


def html_document(report: Report, pictures: Sequence[Illustration]) -> str:
    """One file with no script, which reads and prints the same anywhere."""
    headline = markup_text(report.headline())
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{headline}</title>\n<style>{_STYLE}</style>\n<h1>{headline}</h1>",
    ]
    for table in report.tables():
        parts += [f"<h2>{markup_text(table.title)}</h2>"] * bool(table.title) + [table_html(table)]
    for title, svg in pictures:
        parts.append(f'<figure role="img" aria-label="{markup_text(title)}">{svg[svg.index("<svg") :]}</figure>')
    parts += [f"<p>{markup_text(note)}</p>" for note in report.notes()]
    return "\n".join([*parts, "</html>\n"])


def markdown_document(report: Report, picture_files: Mapping[str, str]) -> str:
    """`picture_files` gives the title of each file that lies beside the document."""
    parts = [f"**{markdown_text(report.headline())}**"]
    for table in report.tables():
        parts += [f"## {markdown_text(table.title)}"] * bool(table.title) + [table_markdown(table).rstrip()]
    parts += [f"![{markdown_text(title)}]({quote(file)})" for file, title in picture_files.items()]
    parts += map(markdown_text, report.notes())
    return "\n\n".join(parts) + "\n"
