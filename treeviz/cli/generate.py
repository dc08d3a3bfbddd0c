"""`treeviz generate`."""

from pathlib import Path
from typing import Annotated

import typer

from treeviz.cli import options
from treeviz.cli.output import show


def generate(
    count: Annotated[int, typer.Argument(metavar="[COUNT]", help="How many trees.")] = 1,
    depth: Annotated[str, typer.Option(help="Plies: 3, or 2-4 for a ragged tree.")] = "3",
    branching: Annotated[str, typer.Option(help="Moves at a node: 3, or 2-3, or one for each ply: 3,2,2.")] = "2-3",
    values: Annotated[
        str | None, typer.Option(help="The leaves' range, such as -9..9. A narrow one gives ties.")
    ] = None,
    cutoffs: Annotated[int, typer.Option(min=0, help="At least this many cutoffs that skip a move.")] = 0,
    deep_cutoff: Annotated[
        bool, typer.Option("--deep-cutoff", help="At least one cutoff on a bound from above the parent.")
    ] = False,
    min_root: Annotated[bool, typer.Option("--min-root", help="MIN moves first.")] = False,
    agent: Annotated[str, typer.Option(help="What the answers follow: minimax, alphabeta:strict=on...")] = "alphabeta",
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same trees.")] = None,
    outputs: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            help="Blank sheets with answers beside them (pdf, tex, svg, png), practice (html), "
            "the searches (tvz, jsonl) or the table (csv, md).",
        ),
    ] = None,
    as_json: options.Json = False,
) -> None:
    """Make random exercise trees, with their answers."""
    import treeviz

    exercises = treeviz.generate(
        count,
        depth=depth,
        branching=branching,
        values=values,
        cutoffs=cutoffs,
        deep_cutoff=deep_cutoff,
        min_root=min_root,
        agent=agent,
        seed=seed,
    )
    show(exercises, as_json, outputs)
