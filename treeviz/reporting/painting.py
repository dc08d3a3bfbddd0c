"""How matplotlib is used, for charts and trees alike."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import RLock
from typing import Any

_SETTINGS: Any = {"text.parse_math": False, "svg.fonttype": "none", "svg.hashsalt": "treeviz", "pdf.fonttype": 42}
_SETTINGS_ARE_GLOBAL = RLock()


@contextmanager
def plain_matplotlib() -> Iterator[None]:
    """Text is never read as mathematics or TeX, whatever the user's own settings say."""
    import matplotlib.style

    with _SETTINGS_ARE_GLOBAL, matplotlib.style.context(["default", _SETTINGS]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        yield


def font_file() -> Path:
    """The font that comes with matplotlib, so that a figure looks the same on every machine."""
    import matplotlib

    return Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf")
