"""Opening a trace: one that the server already holds, or a file that the browser sends."""

import shutil
from tempfile import TemporaryFile

from dash import Dash, html
from dash.development.base_component import Component
from flask import request

from treeviz.app.components import widget
from treeviz.app.routes import json_route
from treeviz.app.screen import Screen
from treeviz.app.workspace import View, Workspace, address
from treeviz.reporting.wording import counted
from treeviz_traces.errors import LimitError, shorten
from treeviz_traces.limits import MAX_UPLOAD_BYTES
from treeviz_traces.loading import read_stream


def layout(view: View) -> Component:
    workspace = view.workspace
    links = [
        html.A(
            [
                html.Strong(workspace.title(name)),
                html.Span(
                    f"{counted(len(trace), 'search', 'searches')}, {counted(trace.totals.nodes, 'node')}",
                    className="muted",
                ),
            ],
            href=address("replay", trace=name),
        )
        for name, trace in reversed(workspace.traces.items())
    ]
    known = [html.H2("Open now"), html.Div(links, className="choices")] if links else []
    return html.Div([widget("app/opening"), *known], className="stack")


def register(app: Dash, workspace: Workspace) -> None:
    json_route(app, workspace, "upload-check", lambda view: _check_size(view.integer("size")))
    json_route(app, workspace, "upload", _receive)


def _check_size(size: int | None) -> None:
    if size is None or size > MAX_UPLOAD_BYTES:
        raise LimitError(
            f"an upload is limited to {MAX_UPLOAD_BYTES // 2**20} MB. Open a larger file with: treeviz view FILE"
        )


def _receive(view: View) -> str:
    """Return the new trace's name. The name that the browser gives is a title only, never a path."""
    _check_size(request.content_length)
    copy = TemporaryFile()  # noqa: SIM115 (the trace takes it over)
    shutil.copyfileobj(request.stream, copy)
    copy.seek(0)
    trace = read_stream(copy, shorten(view.text("name") or "upload"))
    trace.search()
    return view.workspace.add(trace)


SCREEN = Screen("open", "Open", layout, register, place="menu")
