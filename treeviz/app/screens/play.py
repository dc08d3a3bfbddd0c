"""Play: a game against any agent, with the search behind each of its moves."""

from secrets import randbelow

from dash import Dash
from dash.development.base_component import Component

from treeviz.app.arena.play_routes import PlayRoutes
from treeviz.app.components import widget
from treeviz.app.screen import Screen
from treeviz.app.workspace import View, Workspace

_FIRST_GAME = {"game": "connect4", "agent": "alphabeta:depth=6", "side": "first", "moves": ""}


def layout(view: View) -> Component:
    defaults = {**_FIRST_GAME, "seed": str(randbelow(1_000_000))}
    return widget("app/play", **{key: view.params.get(key, default) for key, default in defaults.items()})


def register(app: Dash, workspace: Workspace) -> None:
    PlayRoutes(workspace).register(app)


SCREEN = Screen("play", "Play", layout, register)
