"""Small jobs, as whole commands, beside starting Python and importing NumPy and pyarrow."""

import sys
import tempfile

from measuring import Measurement, fastest_process

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
COMMANDS = {
    "`--help`": (["--help"], "at most 1.5×"),
    "`search`, the textbook tree": (["search", TEXTBOOK], "at most 1.5×"),
    "`search -o`": (["search", TEXTBOOK, "-o", "b.tvz"], ""),
    "`stats`": (["stats", "b.tvz"], ""),
    "`check`": (["check", "b.tvz"], "at most 2.5×"),
    "`compare`": (["compare", "a.tvz", "b.tvz"], "at most 2.5×"),
    "`export` to HTML": (["export", "b.tvz", "b.html"], "at most 3×"),
}
REPEATS = 10


def measure() -> list[Measurement]:
    treeviz = [sys.executable, "-m", "treeviz"]
    imports = 1e3 * fastest_process([sys.executable, "-c", "import numpy, pyarrow"], REPEATS)
    with tempfile.TemporaryDirectory() as folder:
        fastest_process([*treeviz, "search", TEXTBOOK, "minimax", "-o", "a.tvz"], 1, folder)
        return [
            Measurement(name, 1e3 * fastest_process(treeviz + words, REPEATS, folder), "ms", goal, imports, "imports")
            for name, (words, goal) in COMMANDS.items()
        ]
