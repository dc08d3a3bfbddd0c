"""The export formats, by file ending. A new one is a file in `formats/` and a line here."""

from importlib import import_module
from typing import NamedTuple

from treeviz.exporting.request import Output, Request

_FIGURE = ("leaves", "own_numbers", "findings")
_PICTURE = (*_FIGURE, "steps", "step", "sheet")


class Format(NamedTuple):
    """`writer` is "module:function" in `formats/`, loaded when it is used. `options` are those that it heeds."""

    writer: str
    title: str
    options: tuple[str, ...] = ()

    def write(self, request: Request, output: Output) -> None:
        module, function = self.writer.split(":")
        getattr(import_module(f"treeviz.exporting.formats.{module}"), function)(request, output)


FORMATS = {
    "svg": Format("svg:write", "SVG figure", _PICTURE),
    "png": Format("raster:write_png", "PNG picture", _PICTURE),
    "pdf": Format("pdf:write", "PDF figure", _PICTURE),
    "tex": Format("tikz:write", "TikZ figure", _PICTURE),
    "dot": Format("dot:write", "Graphviz source", _FIGURE),
    "gif": Format("raster:write_gif", "GIF animation", (*_FIGURE, "steps")),
    "html": Format("web_page:write", "Offline page", ("practice",)),
    "tvz": Format("traces:write_tvz", "Trace"),
    "jsonl": Format("traces:write_json_lines", "JSON Lines"),
    "txt": Format("traces:write_log", "Text log"),
    "csv": Format("events_csv:write", "CSV of events"),
    "graphml": Format("graphml:write", "GraphML graph"),
}
