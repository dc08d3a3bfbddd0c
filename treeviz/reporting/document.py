"""A whole report as one document: its headline, tables, notes and exhibits."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import indent
from urllib.parse import quote

from treeviz.reporting.charts import chart_picture
from treeviz.reporting.escaping import markdown_text, markup_text
from treeviz.reporting.report import Exhibit, Report
from treeviz.reporting.tables import table_html, table_markdown
from treeviz.reporting.wording import printable

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #111; background: #fff; max-width: 56rem; margin: 2rem auto;
  padding: 0 1rem; }
h1 { font-size: 1.3rem; } h2 { font-size: 1.05rem; margin-top: 2rem; } p { white-space: pre-wrap; }
table { border-collapse: collapse; border-block: 2px solid #111; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .8rem; text-align: left; } th { border-bottom: 1px solid #111; } .number { text-align: right; }
figure { margin: 1rem 0; break-inside: avoid; } svg { max-width: 100%; height: auto; }
"""


def all_exhibits(report: Report) -> list[Exhibit]:
    charts = [
        Exhibit(chart.title, chart_picture(replace(chart, title=""), "svg").decode()) for chart in report.charts()
    ]
    return charts + report.exhibits()


def html_document(report: Report) -> str:
    """One file with no script, which reads and prints the same anywhere."""
    headline = markup_text(report.headline())
    parts = [
        '<!DOCTYPE html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{headline}</title>\n<style>{_STYLE}</style>\n<h1>{headline}</h1>",
    ]
    for table in report.tables():
        parts += [f"<h2>{markup_text(table.title)}</h2>"] * bool(table.title) + [table_html(table)]
    parts += [f"<p>{markup_text(note)}</p>" for note in report.notes()]
    for exhibit in all_exhibits(report):
        title, svg = markup_text(exhibit.title), exhibit.svg
        parts.append(f"<h2>{title}</h2>")
        if svg:
            parts.append(f'<figure role="img" aria-label="{title}">{svg[svg.index("<svg") :]}</figure>')
        elif exhibit.listing:
            parts.append(f"<pre>{markup_text(exhibit.listing)}</pre>")
        else:
            parts.append(f"<p>{markup_text(exhibit.text)}</p>")
    return "\n".join([*parts, "</html>\n"])


def markdown_document(report: Report, exhibits: Sequence[Exhibit], picture_files: Mapping[Exhibit, str]) -> str:
    """`picture_files` names the file, beside the document, of each exhibit that is a picture."""
    parts = [f"**{markdown_text(report.headline())}**"]
    for table in report.tables():
        parts += [f"## {markdown_text(table.title)}"] * bool(table.title) + [table_markdown(table).rstrip()]
    parts += map(markdown_text, report.notes())
    for exhibit in exhibits:
        parts.append(f"## {markdown_text(exhibit.title)}")
        if exhibit.svg:
            parts.append(f"![{markdown_text(exhibit.title)}]({quote(picture_files[exhibit])})")
        elif exhibit.listing:
            parts.append(indent(printable(exhibit.listing), "    "))
        else:
            parts += map(markdown_text, exhibit.text.split("\n\n"))
    return "\n\n".join(parts) + "\n"
