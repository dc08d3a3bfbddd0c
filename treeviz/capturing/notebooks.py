"""A Jupyter notebook's code cells, as plain Python."""

import json
import re
from pathlib import Path

from treeviz_traces.errors import TreevizError

_TIMED = re.compile(r"^(\s*)%time[ \t]+", re.MULTILINE)
_MAGIC = re.compile(r"^(\s*)(?:%{1,2}[a-zA-Z]\w*(?:[ \t].*)?|![^=].*|[\w.]+\?{1,2})$", re.MULTILINE)
_PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%prun")


def code_cells(path: Path) -> dict[int, str]:
    """By their place among the code cells, from 1. Magics and shell commands become `pass`, on the same lines."""
    try:
        cells = json.loads(path.read_text(encoding="utf-8-sig"))["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError) as error:
        raise TreevizError(f"{path} is not a notebook that can be read ({error}).") from None
    return {
        number: _plain(source)
        for number, source in enumerate(sources, 1)
        if not source.lstrip().startswith("%%") or source.lstrip().startswith(_PYTHON_CELL_MAGICS)
    }


def _plain(source: str) -> str:
    return _MAGIC.sub(r"\1pass", _TIMED.sub(r"\1", source))
