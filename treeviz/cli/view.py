"""`treeviz view`."""

from typing import Annotated

import typer

from treeviz.cli.options import MovePath, SearchNumber
from treeviz.cli.output import progress

Port = Annotated[int | None, typer.Option("--port", help="By default 8050 or, if that is in use, any free port.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the address.")]


def view(
    traces: Annotated[
        list[str] | None,
        typer.Argument(metavar="[TRACE [TRACE]]", help="One trace to replay, two to compare, or a match file."),
    ] = None,
    search: SearchNumber = None,
    path: MovePath = None,
    plugins: Annotated[
        list[str] | None,
        typer.Option("--plugin", metavar="FILE.py:NAME", help="A game, agent or evaluation that the app may load."),
    ] = None,
    port: Port = None,
    no_browser: NoBrowser = False,
) -> None:
    """Open the app, to replay a trace or compare two."""
    import treeviz
    from treeviz.app.launching import match_file

    with progress("Reading", "lines") as report:
        opened = [match_file(file) or treeviz.load(file, progress=report) for file in traces or ()]
    treeviz.view(*opened, search=search, path=path, plugins=plugins or (), port=port, browser=not no_browser)
