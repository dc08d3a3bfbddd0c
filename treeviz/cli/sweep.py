from typing import Annotated

import typer

from treeviz.cli import options
from treeviz.cli.output import progress, show

_AGENTS_HELP = "Each is measured against the first. By default: minimax alphabeta."


def sweep(
    game: options.Game,
    agents: Annotated[list[str] | None, typer.Argument(metavar="[AGENT]...", help=_AGENTS_HELP)] = None,
    depths: Annotated[str, typer.Option("--depths", help="Such as 1-6, or 2,4,6.")] = "1-6",
    moves: options.Moves = None,
    position: options.Position = None,
    outputs: options.Outputs = None,
    as_json: options.Json = False,
) -> None:
    """Compare agents depth by depth: nodes, time, node reduction and speedup."""
    from treeviz.reporting.saving import check_report_name
    from treeviz.searching import sweep as api
    from treeviz_engine.registry import named_files

    for output in outputs or ():
        check_report_name(output)
    agents = agents or []
    with progress("Sweeping", "searches") as update:
        result = api.sweep(game, *agents, depths=depths, moves=moves, position=position, progress=update)
    show(result, as_json, outputs, named_files(game, *agents))
