"""The columns of one batch of events, in the form that compiled code reads and writes fastest."""

# Compiled by mypyc.

from typing import Any, Final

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


class Rows:
    """Equally long columns. Those that were not asked for are empty."""

    def __init__(self, columns: dict[str, Any]) -> None:
        self.event = vec[u8](columns.get("event", ()))
        self.ply = vec[i16](columns.get("ply", ()))
        self.move = vec[i32](columns.get("move", ()))
        self.side = vec[u8](columns.get("side", ()))
        self.value = vec[float](columns.get("value", ()))
        self.alpha = vec[float](columns.get("alpha", ()))
        self.beta = vec[float](columns.get("beta", ()))
        self.depth = vec[i16](columns.get("depth", ()))
        self.bound = vec[u8](columns.get("bound", ()))
        self.reason = vec[u8](columns.get("reason", ()))
        self.marks = vec[i32](columns.get("marks", ()))
        self.key = vec[i64](columns.get("key", ()))
        self.site = vec[i32](columns.get("site", ()))
        self.count = vec[i64](columns.get("count", ()))
        self.total = vec[float](columns.get("total", ()))
        self.prior = vec[float](columns.get("prior", ()))
        self.score = vec[float](columns.get("score", ()))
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
    rows = Rows({name: zeros.cast(code)[:size] for name, code in codes.items()})  # type: ignore[call-overload]
    unknown = memoryview(vec[float]([UNKNOWN])).tobytes() * size
    rows.total = vec[float](memoryview(unknown).cast("d"))
    rows.prior, rows.score = rows.total[:], rows.total[:]
    return rows
