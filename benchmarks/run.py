"""Run every benchmark, or the named ones, and print each figure beside its peer's as Markdown.

uv run --group benchmarks python benchmarks/run.py [NAME...]
"""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

from measuring import Measurement

from treeviz.build_info import describe_build

HERE = Path(__file__).parent


def benchmark_names() -> list[str]:
    return sorted(path.stem for path in HERE.glob("*.py") if "\ndef measure(" in path.read_text(encoding="utf-8"))


def figure(number: float) -> str:
    return f"{number:,.0f}" if abs(number) >= 100 else f"{number:.3g}"


def row(measured: Measurement) -> str:
    peer = f"{figure(measured.peer)} ({measured.peer_name})" if measured.peer else ""
    ratio = f"{figure(measured.ours / measured.peer)}×" if measured.peer else ""
    return f"| {measured.name} | {figure(measured.ours)} {measured.unit} | {peer} | {ratio} | {measured.goal} |"


def main(names: list[str]) -> int:
    if len(names) == 1:
        print(f"\n### {names[0]}\n\n| What | treeviz | Peer | treeviz ÷ peer | Goal |\n|---|--:|--:|--:|---|")
        for measured in import_module(names[0]).measure():
            print(row(measured), flush=True)
        return 0
    print(describe_build(), flush=True)
    # A process each, so that none warms or fills memory for the next.
    return max(subprocess.run([sys.executable, __file__, name]).returncode for name in names or benchmark_names())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
