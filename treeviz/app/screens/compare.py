"""Compare: two searches stepped together. The page is `assets/compare.js`; these routes answer its questions."""

from collections.abc import Callable
from functools import lru_cache
from threading import Lock

from dash import Dash, html
from dash.development.base_component import Component

from treeviz.analysis.comparison import compare
from treeviz.app.choosers import Control, controls, search_chooser, second_search, trace_chooser
from treeviz.app.components import empty_state, widget
from treeviz.app.engine_runs import Setup
from treeviz.app.routes import json_route
from treeviz.app.screen import Screen
from treeviz.app.workspace import View, Workspace, address
from treeviz.reporting.wording import counted, printable
from treeviz.viewer.pair import Pair
from treeviz_traces.errors import shorten
from treeviz_traces.search import Search
from treeviz_traces.trace import Trace

_KEPT_PAIRS = 2


def layout(view: View) -> Component:
    first = view.search()
    choosers: list[Control | None] = [
        trace_chooser(view, "A", "trace", "search"),
        search_chooser(view, "trace", "search", ("bsearch",)),
    ]
    if not view.text("b"):
        row = html.Div(
            controls(view, *choosers, trace_chooser(view, "B", "b", "bsearch", "choose…")), className="row controls"
        )
        return html.Div([row, _offer_second(view)], className="page")
    names, second = [view.trace_name(), view.trace_name("b")], second_search(view)
    swapped = address("compare", trace=names[1], search=second.index, b=names[0], bsearch=first.index)
    choosers += [
        {"label": "⇄ Swap", "href": swapped},
        trace_chooser(view, "B", "b", "bsearch", "nothing"),
        search_chooser(view, "b", "bsearch"),
    ]
    pair = {"trace": names[0], "search": first.index, "b": names[1], "bsearch": second.index}
    titles = [view.workspace.title(name) for name in names]
    return html.Div(
        [
            html.Div([controls(view, *choosers, kept=("mode",)), _position(first)], className="row controls"),
            widget("app/compare", pair=pair, titles=titles, searches=len(view.trace())),
        ],
        className="compare",
    )


def _position(search: Search) -> Component | None:
    setup = Setup.of(search)
    words = setup and " after ".join(shorten(part, 36) for part in (setup.game, setup.moves) if part)
    return html.Span(printable(words), className="muted") if words else None


def _offer_second(view: View) -> Component:
    workspace, name, search = view.workspace, view.trace_name(), view.search()
    others = [
        (workspace.title(other), trace.search(), view.address("compare", trace=name, b=other))
        for other, trace in workspace.traces.items()
        if other != name and len(trace)
    ]
    others += [
        (f"Search {near.index} of this trace", near, view.address("compare", trace=name, b=name, bsearch=near.index))
        for near in view.trace().searches[max(0, search.index - 1) : search.index + 2]
        if near is not search
    ]
    links = [
        html.A([html.Strong(title), html.Span(counted(found.totals.nodes, "node"), className="muted")], href=href)
        for title, found, href in others
    ]
    return html.Div(
        [
            empty_state(
                "Choose a second search",
                "Compare lines two searches up by move path: what each skipped, and where the extra nodes come from.",
                html.A("Run another agent", href="#new", className="button primary"),
                controls(view, {"label": "Open a file", "href": "#file", "key": "b", "clears": ["bsearch"]}),
            ),
            html.Div(links, className="choices"),
        ],
        className="second-offer",
    )


def register(app: Dash, workspace: Workspace) -> None:
    building = Lock()

    @lru_cache(_KEPT_PAIRS)
    def kept(first: Trace, second: Trace, searches: tuple[int, int]) -> Pair:
        return Pair(compare(first, second, search=searches))

    def pair(view: View) -> Pair:
        with building:
            return kept(view.trace(), view.trace("b"), (view.search().index, second_search(view).index))

    def step(view: View) -> int:
        return view.integer("step") or 0

    answers: dict[str, Callable[[View], object]] = {
        "summary": lambda view: pair(view).summary(),
        "window": lambda view: pair(view).window(step(view), view.integer("focus")),
        "node": lambda view: pair(view).inspect(step(view)),
        "find": lambda view: pair(view).find(view.text("path") or ""),
        "difference": lambda view: pair(view).next_difference(step(view), view.flag("back")),
        "shares": lambda view: pair(view).shares(view.text("by") or "move", view.integer("under")),
        "ranking": lambda view: pair(view).ranking(),
    }
    for question, answer in answers.items():
        json_route(app, workspace, f"compare/{question}", answer)


SCREEN = Screen("compare", "Compare", layout, register)
