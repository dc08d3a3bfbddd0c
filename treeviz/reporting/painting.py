"""How matplotlib is used, for charts and trees alike."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock
from typing import IO, TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# With no date in it, the same figure gives the same file.
UNDATED: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_SETTINGS: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "treeviz", "pdf.fonttype": 42}
_SETTINGS_ARE_GLOBAL = RLock()


@contextmanager
def plain_matplotlib() -> Iterator[None]:
    """Text is never read as mathematics or TeX, whatever the user's own settings say."""
    import matplotlib.style

    with _SETTINGS_ARE_GLOBAL, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def save_figure(figure: Figure, file: IO[bytes], ending: str, dpi: float) -> None:
    figure.savefig(file, format=ending, dpi=dpi, metadata=UNDATED[ending])
