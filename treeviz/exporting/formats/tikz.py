"""Drawings as TikZ, a page each. The file compiles as it is, and can be `\\input` where TikZ is loaded."""

from treeviz.exporting.figure.drawing import DASH, POINTS_A_PIXEL, Box, Drawing, Label, Mark, Pen
from treeviz.exporting.pictures import drawings
from treeviz.exporting.request import Output, Request
from treeviz.reporting.escaping import tex_text

_LONGEST_IN_POINTS = 14_000  # TeX knows no length over 16,383 pt
_ANCHORS = {"start": "base west", "middle": "base"}

_OPENING = r"""%% Compile this file with pdflatex, or \input it in a document that has \usepackage{tikz}.
\ifdefined\tikzpicture\def\treevizend{}\else
\documentclass{article}
\usepackage[paperwidth=%.0fpt,paperheight=%.0fpt,margin=0pt]{geometry}
\usepackage{tikz}
\pagestyle{empty}\setlength{\parindent}{0pt}
\def\treevizend{\end{document}}
\begin{document}
\fi
"""


def write(request: Request, output: Output) -> None:
    pages = drawings(request, output)
    width, height = max(page.width for page in pages), max(page.height for page in pages)
    unit = min(POINTS_A_PIXEL, _LONGEST_IN_POINTS / max(width, height))
    pictures = "\\newpage\n".join(_picture(drawing, unit) for drawing in pages)
    opening = _OPENING % (width * unit + 2, height * unit + 2)
    output.draft().write_text(f"{opening}{pictures}\\treevizend\n", encoding="utf-8")


def _picture(drawing: Drawing, unit: float) -> str:
    colours = {mark.colour for mark in drawing.marks if isinstance(mark, Label)}
    for pen in (mark.pen for mark in drawing.marks if not isinstance(mark, Label)):
        colours |= {pen.colour, pen.fill}
    lines = [
        rf"\begin{{tikzpicture}}[x={unit:.4f}pt, y=-{unit:.4f}pt, line join=round, inner sep=0pt]",
        *(rf"\definecolor{{{_name(colour)}}}{{HTML}}{{{colour[1:]}}}" for colour in sorted(colours - {""})),
        rf"\useasboundingbox (0,0) rectangle ({drawing.width:.0f},{drawing.height:.0f});",
        *(_command(mark, unit) for mark in drawing.marks),
        "\\end{tikzpicture}%\n",
    ]
    return "\n".join(lines)


def _command(mark: Mark, unit: float) -> str:
    if isinstance(mark, Label):
        font = rf"\sffamily\fontsize{{{mark.size * unit:.2f}}}{{0}}\selectfont"
        look = f"anchor={_ANCHORS[mark.anchor]}, text={_name(mark.colour)}, font={font}"
        return rf"\node[{look}] at ({mark.x:.1f},{mark.baseline:.1f}) {{{tex_text(mark.text)}}};"
    if isinstance(mark, Box):
        corner = f"({mark.x - mark.width / 2:.1f},{mark.y - mark.height / 2:.1f})"
        look = f"{_paint(mark.pen, unit)}, rounded corners={mark.radius * unit:.2f}pt"
        return rf"\path[{look}] {corner} rectangle +({mark.width:.1f},{mark.height:.1f});"
    corners = [f"({x:.1f},{y:.1f})" for x, y in mark.points] + ["cycle"] * bool(mark.pen.fill)
    return rf"\path[{_paint(mark.pen, unit)}] {' -- '.join(corners)};"


def _paint(pen: Pen, unit: float) -> str:
    options = [f"draw={_name(pen.colour)}, line width={pen.width * unit:.2f}pt"] if pen.colour else []
    if pen.fill:
        options.append(f"fill={_name(pen.fill)}")
    if pen.dashed:
        options.append(f"dash pattern=on {DASH[0] * unit:.2f}pt off {DASH[1] * unit:.2f}pt")
    return ", ".join(options)


def _name(colour: str) -> str:
    return f"treeviz{colour[1:]}"
