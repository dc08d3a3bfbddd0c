"""Drawings as the pages of a PDF, with the font embedded."""

from functools import cache

from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4, landscape
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from treeviz.exporting.figure.drawing import DASH, POINTS_A_PIXEL, SHARE_BEFORE_ANCHOR, Box, Drawing, Label, Mark
from treeviz.exporting.pictures import drawings
from treeviz.exporting.request import Output, Request
from treeviz.reporting.painting import font_file

_LONGEST_IN_POINTS = 14_400  # the largest page that readers must accept
_MARGIN = 28  # points
_LARGEST_ON_PAPER = 1.25  # points a pixel
_colour = cache(HexColor)


def write(request: Request, output: Output) -> None:
    pages = drawings(request, output)
    canvas = Canvas(None, invariant=True, initialFontName=_font())
    canvas.setTitle(output.path.stem)
    for page in request.counting(pages):
        (_place_on_paper if request.sheet else _fit_page_around)(canvas, page)
        canvas.setLineJoin(1)
        for mark in page.marks:
            _paint(canvas, mark)
        canvas.showPage()
    output.draft().write_bytes(canvas.getpdfdata())


def _fit_page_around(canvas: Canvas, page: Drawing) -> None:
    """Afterwards y is 0 at the drawing's top, and negative below."""
    unit = min(POINTS_A_PIXEL, _LONGEST_IN_POINTS / max(page.width, page.height))
    canvas.setPageSize((page.width * unit, page.height * unit))
    canvas.transform(unit, 0, 0, unit, 0, page.height * unit)


def _place_on_paper(canvas: Canvas, page: Drawing) -> None:
    """Sheets are printed, so all have one size, whatever their trees."""
    width, height = landscape(A4)
    unit = min(_LARGEST_ON_PAPER, (width - 2 * _MARGIN) / page.width, (height - 2 * _MARGIN) / page.height)
    canvas.setPageSize((width, height))
    canvas.transform(unit, 0, 0, unit, (width - page.width * unit) / 2, height - _MARGIN)


@cache
def _font() -> str:
    registerFont(TTFont("treeviz", font_file()))
    return "treeviz"


def _paint(canvas: Canvas, mark: Mark) -> None:
    if isinstance(mark, Label):
        canvas.setFont(_font(), mark.size)
        canvas.setFillColor(_colour(mark.colour))
        left = mark.x - canvas.stringWidth(mark.text) * SHARE_BEFORE_ANCHOR[mark.anchor]
        canvas.drawString(left, -mark.baseline, mark.text)
        return
    pen, outline = mark.pen, canvas.beginPath()
    if isinstance(mark, Box):
        outline.roundRect(mark.x - mark.width / 2, -mark.y - mark.height / 2, mark.width, mark.height, mark.radius)
    else:
        outline.moveTo(mark.points[0][0], -mark.points[0][1])
        for x, y in mark.points[1:]:
            outline.lineTo(x, -y)
    if pen.fill:
        outline.close()
        canvas.setFillColor(_colour(pen.fill))
    if pen.colour:
        canvas.setStrokeColor(_colour(pen.colour))
        canvas.setLineWidth(pen.width)
        canvas.setDash(list(DASH) if pen.dashed else [])
    canvas.drawPath(outline, stroke=bool(pen.colour), fill=bool(pen.fill))
