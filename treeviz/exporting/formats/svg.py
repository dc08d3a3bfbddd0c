"""A drawing as SVG, with its text as text."""

from treeviz.exporting.figure.drawing import DASH, PAPER, Box, Drawing, Label, Mark, Pen
from treeviz.exporting.pictures import drawings
from treeviz.exporting.request import Output, Request
from treeviz.reporting.escaping import markup_text


def write(request: Request, output: Output) -> None:
    pages = drawings(request, output)
    for page, draft in zip(pages, output.page_drafts(len(pages)), strict=True):
        draft.write_text(svg_text(page), encoding="utf-8")


def svg_text(drawing: Drawing) -> str:
    width, height = f"{drawing.width:.0f}", f"{drawing.height:.0f}"
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
            ' font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round">',
            f"<title>{markup_text(drawing.title)}</title>",
            f'<rect width="{width}" height="{height}" fill="{PAPER}"/>',
            *map(_element, drawing.marks),
            "</svg>\n",
        ]
    )


def _element(mark: Mark) -> str:
    if isinstance(mark, Label):
        look = f'font-size="{mark.size:g}" fill="{mark.colour}" text-anchor="{mark.anchor}"'
        return f'<text x="{mark.x:.1f}" y="{mark.baseline:.1f}" {look}>{markup_text(mark.text)}</text>'
    if isinstance(mark, Box):
        corner = f'x="{mark.x - mark.width / 2:.1f}" y="{mark.y - mark.height / 2:.1f}"'
        size = f'width="{mark.width:.1f}" height="{mark.height:.1f}" rx="{mark.radius:.1f}"'
        return f"<rect {corner} {size} {_paint(mark.pen)}/>"
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in mark.points)
    return f'<{"polygon" if mark.pen.fill else "polyline"} points="{points}" {_paint(mark.pen)}/>'


def _paint(pen: Pen) -> str:
    stroke = f' stroke="{pen.colour}" stroke-width="{pen.width:.3g}"' if pen.colour else ""
    dashes = f' stroke-dasharray="{DASH[0]:g} {DASH[1]:g}"' if pen.dashed else ""
    return f'fill="{pen.fill or "none"}"{stroke}{dashes}'
