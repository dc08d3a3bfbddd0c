"""What the tests of capture share."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import treeviz

HERE = Path(__file__).parent

# Russell and Norvig's tree: value 3, and alpha-beta visits 11 of its 13 nodes.
SEARCH = """
TREE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]

def search(node, maximising, alpha=-99, beta=99):
    if isinstance(node, int):
        return leaf(node)
    best = -99 if maximising else 99
    for child in node:
        value = search(child, not maximising, alpha, beta)
        if maximising:
            best = max(best, value)
            alpha = max(alpha, best)
        else:
            best = min(best, value)
            beta = min(beta, best)
        if alpha >= beta:
            break
    return best

def leaf(value):
    return value
"""


@dataclass
class Ran:
    report: object
    out: str
    err: str

    @property
    def errors(self):
        return [(finding.rule, finding.line) for finding in self.report.findings if finding.level == "error"]


def traced(script, *arguments, **options):
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        report = treeviz.run(script, arguments, stdout=out, stderr=err, **{"timeout": 100, **options})
        out.seek(0)
        err.seek(0)
        return Ran(report, out.read(), err.read())


def untraced(script, *arguments, **options):
    return subprocess.run([sys.executable, script, *arguments], capture_output=True, text=True, timeout=100, **options)


def write(folder, *parts, name="bot.py"):
    script = folder / name
    script.parent.mkdir(parents=True, exist_ok=True)
    script.write_text("\n".join(map(dedent, parts)), encoding="utf-8")
    return script


def count_calls(names, job):
    """A plain counter, which knows nothing of treeviz."""
    calls = 0

    def count(frame, event, _):
        nonlocal calls
        calls += event == "call" and frame.f_code.co_name in names

    sys.setprofile(count)
    try:
        job()
    finally:
        sys.setprofile(None)
    return calls
