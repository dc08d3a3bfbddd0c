"""How a trace shows itself in a notebook. The replay belongs to a higher layer, which plugs itself in here."""

from collections.abc import Callable
from typing import Any

_renderers: list[Callable[[Any], str]] = []


def show_with(renderer: Callable[[Any], str]) -> None:
    _renderers.append(renderer)


def as_html(shown: object) -> str | None:
    """HTML for a trace or a search. None leaves it to `repr`."""
    return _renderers[-1](shown) if _renderers else None
