"""`treeviz check`."""

from typing import Annotated

import typer

from treeviz.cli import options
from treeviz.cli.output import progress, show
from treeviz_traces.errors import TreevizError


def check(
    traces: Annotated[
        list[str] | None,
        typer.Argument(metavar="TRACE...", help="A .tvz file, JSON Lines or a text log; - is standard input."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option("--fail-on", metavar="RULE", help='End with status 1 on this advice too; "advice" means any.'),
    ] = None,
    explain: Annotated[
        str | None, typer.Option("--explain", metavar="RULE", help='Explain a rule, or "all", with examples.')
    ] = None,
    search: options.SearchNumber = None,
    path: options.MovePath = None,
    plies: options.Plies = None,
    outputs: options.Outputs = None,
    as_json: options.Json = False,
) -> None:
    """Say whether recorded searches were right, and where each first went wrong."""
    import json

    from treeviz.checker import api, marking, registry

    if explain is not None:
        text = registry.explain(explain)
        print(json.dumps({"rule": explain, "explanation": text}) if as_json else text)
        return
    if not traces:
        raise TreevizError("name a trace to check, as in: treeviz check trace.tvz")
    failing = api.failing_rules(fail_on or ())
    if len(traces) == 1:
        with progress("Checking", "events") as update:
            report = api.check(traces[0], search=search, path=path, plies=plies, progress=update)
        show(report, as_json, outputs, traces)
        raise typer.Exit(report.status(failing))
    with progress("Checking", "traces") as update:
        marks = marking.check_all(traces, search=search, path=path, plies=plies, progress=update)
    show(marks, as_json, outputs, traces)
    if marks.unreadable:
        raise TreevizError(
            f"{len(marks.unreadable)} of {len(traces)} traces were not read. {marks.unreadable[0].problem}"
        )
    raise typer.Exit(marks.status(failing))
