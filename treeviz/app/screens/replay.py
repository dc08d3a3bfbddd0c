"""Replay: one search, step by step."""

from dash import html
from dash.development.base_component import Component

from treeviz.app.screen import Screen
from treeviz.app.workspace import View


def layout(view: View) -> Component:
    return html.Div(repr(view.search()), className="page")


SCREEN = Screen("replay", "Replay", layout)
