from pathlib import Path
from typing import Annotated

import typer

from treeviz.cli import options
from treeviz.cli.output import show
from treeviz_traces.errors import TreevizError


def play(
    game: options.Game,
    agent: Annotated[str | None, typer.Argument(metavar="[AGENT]", help="Your opponent, such as mcts:time=1.")] = None,
    against: Annotated[str, typer.Option("--against", help="An agent to take your place.")] = "human",
    agent_first: Annotated[bool, typer.Option("--agent-first", help="AGENT makes the first move.")] = False,
    moves: options.Moves = None,
    position: options.Position = None,
    seed: Annotated[int | None, typer.Option("--seed", help="For chance, and for agents that use it.")] = None,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="Record each search in this .tvz file.")] = None,
    record_plies: options.RecordPlies = None,
    record_events: options.RecordEvents = None,
    as_json: options.Json = False,
) -> None:
    """Play a game against an agent, or watch two agents play one."""
    from treeviz.playing import play as api
    from treeviz.reporting.wording import printable

    if output is None and (record_plies, record_events) != (None, None):
        raise TreevizError("a recording budget needs a recording: add -o FILE.")
    result = api.play(
        game,
        agent,
        against=against,
        agent_first=agent_first,
        moves=moves,
        position=position,
        seed=seed,
        output=output,
        budget=options.budget(record_plies, None, record_events),
    )
    show(result, as_json)
    if output is not None and not as_json:
        has_searches = any(turn.nodes for turn in result.turns)
        recorded = f"Recorded in {printable(str(output))}. Open it with treeviz view."
        print(f"\n{recorded if has_searches else 'No agent moved, so nothing was recorded.'}")
