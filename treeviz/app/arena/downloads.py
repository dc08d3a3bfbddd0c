"""A report as a file for the browser to save."""

from collections.abc import Callable
from io import BytesIO
from pathlib import Path

from dash import Dash
from flask import Response, request, send_file

from treeviz.app.workspace import View, Workspace
from treeviz.reporting.report import Report
from treeviz.reporting.saving import known_ending, report_files
from treeviz_traces.errors import TreevizError

_ENDINGS = ("html", "tex", "csv", "svg")


def download_route(app: Dash, workspace: Workspace, name: str, report_at: Callable[[View], Report]) -> None:
    """Serve `/api/name/report.ENDING`. A csv has the main table, and an svg the main chart."""

    def respond(ending: str) -> Response:
        try:
            file = Path(f"{name}.{known_ending(Path(f'report.{ending}'), _ENDINGS)}")
            content = report_files(report_at(View(workspace, name, request.args.to_dict())), file)[file]
        except TreevizError as error:
            return Response(str(error), 404, mimetype="text/plain")
        return send_file(BytesIO(content), as_attachment=True, download_name=file.name)

    app.server.add_url_rule(f"/api/{name}/report.<ending>", f"api-{name}-report", respond)
