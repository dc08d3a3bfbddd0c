"""The controls that choose what Compare and Statistics show. Each sets one key of the address."""

from typing import Any

from dash.development.base_component import Component

from treeviz.analysis.pairing import root_position, search_from
from treeviz.app.components import widget
from treeviz.app.workspace import View
from treeviz_traces.errors import shorten
from treeviz_traces.search import Search

Control = dict[str, Any]

_LONGEST_TITLE = 48


def second_search(view: View) -> Search:
    """Unless the address names one: B's search from A's position or, failing that, with A's number."""
    first, trace, number = view.search(), view.trace("b"), view.integer("bsearch")
    if number is not None:
        return trace.search(number)
    same_number = first.index if view.text("search") and first.index < len(trace) else None
    return search_from(root_position(first), trace, first.index) or trace.search(same_number)


def controls(view: View, *shown: Control | None, kept: tuple[str, ...] = ()) -> Component:
    """A change goes to the same screen, with the traces and searches and the `kept` keys of the address."""
    base = view.address(view.screen, trace=view.trace_name(), **{key: view.text(key) for key in kept})
    return widget("app/controls", base=base, controls=[control for control in shown if control])


def trace_chooser(view: View, label: str, key: str, search_key: str, nothing: str | None = None) -> Control:
    """With `nothing`, the name of no choice, it is a second trace: it may also be a file or a new search."""
    names = [*view.workspace.traces, view.trace_name(key)]
    titles = {name: shorten(view.workspace.title(name), _LONGEST_TITLE) for name in names}
    repeated = {title for title in titles.values() if list(titles.values()).count(title) > 1}
    options = [[name, f"{title} ({name})" if title in repeated else title] for name, title in titles.items()]
    if nothing is not None:
        options = [["", nothing], *options, ["#new", "Another agent…"], ["#file", "A file…"]]
    value = view.trace_name(key) if nothing is None else view.text(key) or ""
    return {"label": label, "key": key, "value": value, "options": options, "clears": [search_key, "path"]}


def search_chooser(view: View, trace_key: str, key: str, clears: tuple[str, ...] = ()) -> Control | None:
    count = len(view.trace(trace_key))
    if count < 2:
        return None
    chosen = (second_search(view) if trace_key == "b" else view.search()).index
    return {"label": "search", "key": key, "value": chosen, "most": count - 1, "clears": ["path", *clears]}
