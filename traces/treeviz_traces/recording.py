"""A trace that is being written: ties a writer to its file, and opens the result."""

from functools import cached_property
from types import TracebackType
from typing import TYPE_CHECKING, Self

from treeviz_traces.files import PathLike
from treeviz_traces.records import Budget
from treeviz_traces.sink import Sink
from treeviz_traces.writer import EventWriter

if TYPE_CHECKING:
    from treeviz_traces.trace import Trace


class Recording:
    """Use it in a `with` block: whatever ends the block, what was recorded stays readable.

    With no path, the trace is kept in temporary storage.
    """

    def __init__(self, path: PathLike | None = None, budget: Budget | None = None, name: str = "trace") -> None:
        self._sink = Sink(path)
        self._name = name if path is None else str(path)
        self._is_open = True
        self.writer = EventWriter(self._sink, budget)

    def close(self) -> None:
        if self._is_open and not self._sink.failed:
            self.writer.finish()
            self._sink.close()
        self._is_open = False

    def discard(self) -> None:
        """Drop the recording, and keep any earlier file of its name."""
        self._is_open = False
        self._sink.discard()

    @cached_property
    def trace(self) -> "Trace":
        """The finished trace. Asking for it ends the recording."""
        from treeviz_traces.trace import Trace

        self.close()
        path = self._sink.path
        return Trace(self._sink.file if path is None else path.open("rb"), self._name, path)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, traceback: TracebackType | None
    ) -> None:
        if error is not None and not self.writer.searches:
            self.discard()
        else:
            self.close()
