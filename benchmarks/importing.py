"""Reading other engines' logs, beside the standard library parsing the same lines and keeping nothing."""

import json
import random
import tempfile
from collections import deque
from collections.abc import Iterator
from math import inf
from pathlib import Path

from measuring import Measurement, fastest, peak_megabytes

import treeviz


def log_lines(plies: int, infinity: str) -> Iterator[str]:
    """The log of an alpha-beta search of a seeded random tree, as a C engine would print it."""
    rng = random.Random(1)
    lines: list[str] = []

    def window(alpha: float, beta: float) -> str:
        low = infinity.replace("inf", "-inf") if alpha == -inf else alpha
        return f'"alpha": {low}, "beta": {infinity if beta == inf else beta}'

    def search(move: int, depth: int, alpha: float, beta: float) -> float:
        if depth == 0:
            value = rng.randint(-500, 500)
            lines.append(f'{{"event": "LEAF", "move": "m{move}", "value": {value}}}\n')
            return value
        lines.append(f'{{"event": "ENTER", "move": "m{move}", {window(alpha, beta)}}}\n')
        best = -inf
        for child in range(7):
            best = max(best, -search(child, depth - 1, -beta, -max(alpha, best)))
            if best >= beta:
                lines.append(f'{{"event": "PRUNED", {window(best, beta)}}}\n')
                break
        lines.append(f'{{"event": "EXIT", "value": {best}}}\n')
        return best

    search(0, plies, -inf, inf)
    yield '{"convention": "negamax"}\n'
    yield from lines


def parse_only(path: Path) -> None:
    with path.open() as lines:
        deque(map(json.loads, lines), maxlen=0)


def measure() -> list[Measurement]:
    with tempfile.TemporaryDirectory() as folder:
        log, bare, tenfold, text = (Path(folder, name) for name in ("a.jsonl", "bare.jsonl", "ten.jsonl", "a.txt"))
        log.write_text("".join(log_lines(8, '"inf"')))
        bare.write_text("".join(log_lines(8, "inf")))
        tenfold.write_text(log.read_text() * 10)
        millions = treeviz.load(log).steps / 1e6
        treeviz.export(log, text)
        peer = millions / fastest(lambda: parse_only(log))

        def rate(path: Path) -> float:
            return millions / fastest(lambda: treeviz.load(path))

        def memory(path: Path) -> float:
            return peak_megabytes(f"import treeviz; treeviz.load({str(path)!r})")

        return [
            Measurement("Import JSON Lines", rate(log), "M events/s", "1", peer, "json.loads alone"),
            Measurement("Import JSON Lines with bare inf", rate(bare), "M events/s", "1"),
            Measurement("Import a text log", rate(text), "M events/s"),
            Measurement(f"Memory to import {millions:.1f} M events", memory(log), "MB"),
            Measurement(f"Memory to import {10 * millions:.1f} M events", memory(tenfold), "MB", "no growth"),
        ]
