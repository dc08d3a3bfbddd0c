import sys
from pathlib import Path
from typing import Annotated

import typer

from treeviz.cli import options
from treeviz.cli.output import progress, show
from treeviz_traces.errors import TreevizError

_AGENT_HELP = (
    "minimax, alphabeta, pvs, mtdf, expectimax, mcts, puct, hybrid or FILE.py:NAME. Options: alphabeta:depth=6"
)


def search(
    game: options.Game,
    agent: Annotated[str, typer.Argument(metavar="[AGENT]", help=_AGENT_HELP)] = "alphabeta",
    moves: options.Moves = None,
    position: options.Position = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Record the search in this .tvz file.")] = None,
    record_plies: options.RecordPlies = None,
    record_path: options.RecordPath = None,
    record_events: options.RecordEvents = None,
    as_json: options.Json = False,
) -> None:
    """Search one position with the built-in engine."""
    from treeviz.reporting.wording import printable
    from treeviz.searching import search as api

    if output is None and (record_plies, record_path, record_events) != (None, None, None):
        raise TreevizError("a recording budget needs a recording: add -o FILE.")
    budget = options.budget(record_plies, record_path, record_events)
    try:
        with progress(
            "Searching", "simulations" if agent.startswith(("mcts", "puct", "hybrid")) else "nodes"
        ) as update:
            result = api.search(
                game, agent, moves=moves, position=position, output=output, budget=budget, progress=update
            )
    except KeyboardInterrupt:
        kept = f" {printable(str(output))} holds the search so far." if output and output.exists() else ""
        print(f"Stopped.{kept}", file=sys.stderr)
        raise
    show(result, as_json)
    if output is not None and not as_json:
        print(f"\nRecorded in {printable(str(output))}. Open it with treeviz view.")
