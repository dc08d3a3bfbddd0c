"""Opening a trace, whatever form it is in."""

from pathlib import Path
from typing import TypeAlias

from treeviz_traces.files import PathLike, missing_file
from treeviz_traces.trace import Trace

TraceSource: TypeAlias = Trace | PathLike


def load(source: TraceSource) -> Trace:
    if isinstance(source, Trace):
        return source
    path = Path(source)
    if not path.exists():
        raise missing_file(path)
    return Trace(path.open("rb"), str(path), path)
