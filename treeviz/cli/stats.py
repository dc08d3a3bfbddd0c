"""`treeviz stats`."""

from treeviz.cli import options
from treeviz.cli.output import show


def stats(
    trace: options.TraceFile,
    search: options.SearchNumber = None,
    path: options.MovePath = None,
    plies: options.Plies = None,
    as_json: options.Json = False,
    outputs: options.Outputs = None,
) -> None:
    """Count a trace's nodes by ply and pass, and show how well its moves were ordered."""
    from treeviz.analysis import statistics

    show(statistics.stats(trace, search=search, path=path, plies=plies), as_json, outputs, [trace])
