"""The columns of one batch of events, in the form that compiled code reads and writes fastest."""

# Compiled by mypyc.

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import i16, i32, i64, u8

from treeviz_traces.vocabulary import UNKNOWN

BATCH_ROWS: Final = 65_536
CORE_COLUMNS: Final = (
    "event",
    "ply",
    "move",
    "side",
    "value",
    "alpha",
    "beta",
    "depth",
    "bound",
    "reason",
    "marks",
)
DETAIL_COLUMNS: Final = ("key", "site", "count", "total", "prior", "score", "position", "fields")


@final
class Rows:
    """Equally long columns. Those that were not asked for are empty."""

    def __init__(self, columns: dict[str, Any]) -> None:
        self.event: Final = vec[u8](columns.get("event", ()))
        self.ply: Final = vec[i16](columns.get("ply", ()))
        self.move: Final = vec[i32](columns.get("move", ()))
        self.side: Final = vec[u8](columns.get("side", ()))
        self.value: Final = vec[float](columns.get("value", ()))
        self.alpha: Final = vec[float](columns.get("alpha", ()))
        self.beta: Final = vec[float](columns.get("beta", ()))
        self.depth: Final = vec[i16](columns.get("depth", ()))
        self.bound: Final = vec[u8](columns.get("bound", ()))
        self.reason: Final = vec[u8](columns.get("reason", ()))
        self.marks: Final = vec[i32](columns.get("marks", ()))
        self.key: Final = vec[i64](columns.get("key", ()))
        self.site: Final = vec[i32](columns.get("site", ()))
        self.count: Final = vec[i64](columns.get("count", ()))
        self.total: Final = vec[float](columns.get("total", ()))
        self.prior: Final = vec[float](columns.get("prior", ()))
        self.score: Final = vec[float](columns.get("score", ()))
        self.position: list[str] = list(columns.get("position", ()))
        self.fields: list[str] = list(columns.get("fields", ()))

    def by_name(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CORE_COLUMNS + DETAIL_COLUMNS}

    def clear_details(self, start: i64, stop: i64) -> None:
        unknown = UNKNOWN
        for row in range(start, stop):
            self.key[row] = self.count[row] = 0
            self.site[row] = 0
            self.total[row] = self.prior[row] = self.score[row] = unknown
        if self.position:
            self.position[start:stop] = self.fields[start:stop] = [""] * int(stop - start)


def blank_rows() -> Rows:
    """A batch to write into, with a spare row for the details of the event to come."""
    size = BATCH_ROWS + 1
    zeros = memoryview(bytes(8 * size))
    codes = dict(zip(CORE_COLUMNS + DETAIL_COLUMNS[:-2], "BhiBdddhBBiqiqddd", strict=True))
    columns = {name: zeros.cast(code)[:size] for name, code in codes.items()}  # type: ignore[call-overload]
    unknown = memoryview(memoryview(vec[float]([UNKNOWN])).tobytes() * size).cast("d")
    return Rows({**columns, "total": unknown, "prior": unknown, "score": unknown})
