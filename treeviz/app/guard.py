"""Keeps other sites out. They can send a browser to 127.0.0.1, or make their own name resolve to it."""

from flask import Flask, Response, request

_LOCAL_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    # Dash and Plotly need inline scripts and styles. Nothing may be loaded from, or sent to, another host.
    "Content-Security-Policy": "default-src 'self' 'unsafe-inline' data: blob:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}


def guard(server: Flask) -> None:
    server.before_request(_refuse_strangers)
    server.after_request(_add_headers)


def _refuse_strangers() -> Response | None:
    host = request.headers.get("Host", "")
    name, _, port = host.lower().partition(":")
    # Any port, so that a tunnel from another one works.
    is_local = name in _LOCAL_NAMES and (not port or port.isdecimal())
    is_own_origin = request.headers.get("Origin", f"http://{host}") == f"http://{host}"
    # Images and scripts are fetched with no Origin. Another site may link to a screen, and nothing more.
    is_link = request.headers.get("Sec-Fetch-Mode") == "navigate" and not request.path.startswith("/api/")
    is_own_request = request.headers.get("Sec-Fetch-Site", "none") in ("none", "same-origin") or is_link
    if is_local and is_own_origin and is_own_request:
        return None
    return Response("treeviz answers only its own pages, on 127.0.0.1.\n", 403, mimetype="text/plain")


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
