"""`treeviz compare`."""

from typing import Annotated

import typer

from treeviz.cli import options
from treeviz.cli.output import show


def compare(
    first: Annotated[str, typer.Argument(metavar="TRACE_A", help="The trace to compare against.")],
    second: Annotated[str, typer.Argument(metavar="TRACE_B", help="The trace that is held against it.")],
    search: options.SearchNumber = None,
    second_search: Annotated[
        int | None, typer.Option("--second-search", help="Which search of TRACE_B, if it has another number.")
    ] = None,
    path: options.MovePath = None,
    plies: options.Plies = None,
    as_json: options.Json = False,
    outputs: options.Outputs = None,
) -> None:
    """Align two searches by move path: do they agree, where do they part, and why do their node counts differ?"""
    from treeviz.analysis import comparison

    chosen = search if second_search is None else (search, second_search)
    show(comparison.compare(first, second, search=chosen, path=path, plies=plies), as_json, outputs, [first, second])
