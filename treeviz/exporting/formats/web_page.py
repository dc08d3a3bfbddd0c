"""One HTML file that needs no network: the replay, or exercises that check themselves."""

from dataclasses import replace

from treeviz.exporting.request import Output, Request
from treeviz.viewer.bundling import page
from treeviz.viewer.offline import MOST_OFFLINE_STEPS, replay_page


def write(request: Request, output: Output) -> None:
    if request.practice:
        from treeviz.exporting.practice_sheet import practice_sheets

        text = page("Practice", "viewer/practice", {"sheets": practice_sheets(request)})
    else:
        trace, selector = request.trace, request.selector
        search = trace.search(selector.search)
        if selector.path or selector.plies is not None:
            trace = replace(selector, search=search.index).extract(trace)
            search = trace.search()
        output.is_folded = search.steps > MOST_OFFLINE_STEPS
        text = replay_page(trace, search.index)
    output.draft().write_text(text, encoding="utf-8")
