"""`treeviz run`: trace a program's searches, and check them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from treeviz.cli import options

# Everything after the program's name is the program's own.
CONTEXT_SETTINGS = {"allow_interspersed_args": False}


def run(
    program: Annotated[str, typer.Argument(metavar="SCRIPT | NOTEBOOK | -m MODULE", help="The program to run.")],
    arguments: Annotated[list[str] | None, typer.Argument(metavar="[ARGS]...", help="Passed to the program.")] = None,
    module: options.IsModule = False,
    output: Annotated[Path, typer.Option("-o", "--output", help="Where to write the trace.")] = Path("trace.tvz"),
    include: options.Include = None,
    function: options.Function = None,
    role: options.Role = None,
    timeout: Annotated[float | None, typer.Option(metavar="S", help="End the program after so many seconds.")] = None,
    record_plies: options.RecordPlies = None,
    record_path: options.RecordPath = None,
    record_events: options.RecordEvents = None,
    as_json: options.Json = False,
) -> int:
    """Run an unmodified Python program, trace its searches, and check them."""
    from treeviz.capturing import running
    from treeviz.capturing.options import parse_roles

    report = running.run(
        program,
        arguments or [],
        module=module,
        output=output,
        include=include or [],
        function=function or [],
        roles=parse_roles(role or []),
        timeout=timeout,
        budget=options.budget(record_plies, record_path, record_events),
        stdout=2 if as_json else None,
    )
    if as_json:
        print(report.to_json())
    else:
        from treeviz.reporting.terminal import print_report

        print(file=sys.stderr)
        print_report(report, to_stderr=True)
    return report.status
