"""JSON for the app's JavaScript."""

from collections.abc import Callable

import orjson
from dash import Dash
from flask import Response, request

from treeviz.app.jobs import explain_failure
from treeviz.app.workspace import View, Workspace


def json_route(app: Dash, workspace: Workspace, name: str, answer: Callable[[View], object]) -> None:
    """Serve `/api/name`, which `ask(name, params)` reads. An error becomes an exception there."""

    def respond() -> Response:
        try:
            reply = {"answer": answer(View(workspace, name, request.args.to_dict()))}
            body = orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY)
        except Exception as error:
            body = orjson.dumps({"error": explain_failure(error)})
        return Response(body, mimetype="application/json")

    app.server.add_url_rule(f"/api/{name}", f"api-{name}", respond, methods=["GET", "POST"])
