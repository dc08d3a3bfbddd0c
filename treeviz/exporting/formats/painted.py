"""Drawings as PNG, GIF and PDF, through matplotlib's renderers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from math import ceil, sqrt

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path as Outline
from matplotlib.transforms import Affine2D
from PIL import Image

from treeviz.exporting.figure.drawing import DASH, PAPER, Box, Drawing, Label, Line, Pen
from treeviz.exporting.pictures import drawings
from treeviz.exporting.request import Output, Request
from treeviz.reporting.painting import UNDATED, plain_matplotlib

_POINTS_A_PIXEL = 0.75
_MOST_PNG_PIXELS = 40e6
_MOST_GIF_PIXELS = 1.5e6
_LONGEST_SIDE = 30_000
_STEP_MILLISECONDS, _END_MILLISECONDS = 1200, 4000
_SHARE_BEFORE_ANCHOR = {"start": 0.0, "middle": 0.5, "end": 1.0}


def write_png(request: Request, output: Output) -> None:
    pages = drawings(request, output)
    with plain_matplotlib():
        for page, draft in zip(_told(pages, request), output.page_drafts(len(pages)), strict=True):
            _image(page, _scale(page, 2.0, _MOST_PNG_PIXELS)).save(draft, "png", dpi=(192, 192), compress_level=3)


def write_gif(request: Request, output: Output) -> None:
    pages = drawings(replace(request, steps=True), output)
    scale = max(_scale(pages[0], 1.5, _MOST_GIF_PIXELS), _scale(pages[0], 1.0, 4 * _MOST_GIF_PIXELS))
    times = [_STEP_MILLISECONDS] * (len(pages) - 1) + [_END_MILLISECONDS]
    with plain_matplotlib():
        # One palette for all frames keeps the colours from flickering.
        palette = _image(pages[-1], scale).quantize(128, Image.Quantize.MAXCOVERAGE)
        images = (_image(page, scale) for page in _told(pages, request))
        frames = (image.quantize(palette=palette, dither=Image.Dither.NONE) for image in images)
        next(frames).save(output.draft(), save_all=True, append_images=frames, duration=times, loop=0, optimize=False)


def write_pdf(request: Request, output: Output) -> None:
    from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

    pages = drawings(request, output)
    with plain_matplotlib(), output.draft().open("wb") as file:
        document = PdfFile(file, UNDATED["pdf"])
        for page in _told(pages, request):
            width, height = page.width / 96, page.height / 96
            document.newPage(width, height)
            renderer = RendererPdf(document, 72, height, width)
            _paint(page, renderer, _POINTS_A_PIXEL)
            renderer.finalize()
        document.finalize()


def _told(pages: Sequence[Drawing], request: Request) -> Iterator[Drawing]:
    for done, page in enumerate(pages):
        request.progress(done, len(pages))
        yield page


def _scale(drawing: Drawing, wanted: float, most_pixels: float) -> float:
    return min(wanted, sqrt(most_pixels / (drawing.width * drawing.height)), _LONGEST_SIDE / drawing.width)


def _image(drawing: Drawing, scale: float) -> Image.Image:
    renderer = RendererAgg(ceil(drawing.width * scale), ceil(drawing.height * scale), 72)
    _paint(drawing, renderer, scale)
    return Image.fromarray(np.asarray(renderer.buffer_rgba())).convert("RGB")


def _paint(drawing: Drawing, renderer: RendererBase, scale: float) -> None:
    """The renderer works at 72 dots an inch, so that its points and its pixels are one."""
    height = renderer.get_canvas_width_height()[1]
    to_page = Affine2D().scale(scale, -scale).translate(0, height)
    paper = Box(0, 0, 3 * drawing.width, 3 * drawing.height, 0, Pen("", fill=PAPER))
    for mark in [paper, *drawing.marks]:
        context = renderer.new_gc()
        if isinstance(mark, Label):
            font = _font(mark.size * scale)
            width = renderer.get_text_width_height_descent(mark.text, font, False)[0]
            x, y = mark.x * scale - width * _SHARE_BEFORE_ANCHOR[mark.anchor], mark.baseline * scale
            context.set_foreground(mark.colour)
            renderer.draw_text(context, x, y if renderer.flipy() else height - y, mark.text, font, 0)
        else:
            pen = mark.pen
            context.set_foreground(pen.colour or pen.fill)
            context.set_linewidth(pen.width * scale if pen.colour else 0)
            context.set_snap(False)
            if pen.dashed:
                context.set_dashes(0, [length * scale for length in DASH])
            renderer.draw_path(context, _outline(mark), to_page, to_rgba(pen.fill) if pen.fill else None)


@cache
def _font(size: float) -> FontProperties:
    return FontProperties(family="DejaVu Sans", size=size)


def _outline(mark: Line | Box) -> Outline:
    if isinstance(mark, Line):
        return Outline([*mark.points, mark.points[0]], closed=True) if mark.pen.fill else Outline(mark.points)
    # A circle's four quarters, moved apart to the corners.
    points = np.concatenate([_quarter(turn) * mark.radius + _corner(mark, turn) for turn in range(4)] + [[(0, 0)]])
    quarter = [Outline.LINETO] + [Outline.CURVE4] * 3
    return Outline(points, [Outline.MOVETO, *(quarter * 4)[1:], Outline.CLOSEPOLY])


@cache
def _quarter(turn: int) -> "np.typing.NDArray[np.float64]":
    return np.asarray(Outline.arc(90 * turn, 90 * turn + 90, 1).vertices)


def _corner(box: Box, turn: int) -> tuple[float, float]:
    right, down = ((1, 1), (-1, 1), (-1, -1), (1, -1))[turn]
    return box.x + right * (box.width / 2 - box.radius), box.y + down * (box.height / 2 - box.radius)
