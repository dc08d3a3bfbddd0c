"""What a screen gives the shell."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from dash import Dash
from dash.development.base_component import Component

from treeviz.app.workspace import View, Workspace


@dataclass(frozen=True)
class Screen:
    """`layout` is called at each visit to `/name`, and `register` once, to add callbacks and routes.

    A "tab" is in the navigation, a "menu" opens in a dialog over the current screen, and "hidden" is linked to only.
    """

    name: str
    title: str
    layout: Callable[[View], Component]
    register: Callable[[Dash, Workspace], None] | None = None
    place: Literal["tab", "menu", "hidden"] = "tab"
