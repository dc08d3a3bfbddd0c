"""The checker's findings on a figure: a badge on each flagged node, or on the folded subtree that hides it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from treeviz.exporting.figure.model import FigureNode
from treeviz.reporting.wording import printable

if TYPE_CHECKING:
    from treeviz.checker.findings import Finding

_SIGNS = {"error": "!", "advice": "i"}


def add_badges(root: FigureNode, findings: Sequence[Finding], line_to: Callable[[int], list[int]]) -> None:
    """`line_to` gives the nodes from the root down to a step's. Errors come first in `findings`, and win."""
    drawn = {node.step: node for node in root.walk()}
    for finding in findings:
        for _, step in finding.places:
            nearest = next((drawn[node] for node in reversed(line_to(step)) if node in drawn), None)
            if nearest is not None:
                nearest.badge = nearest.badge or _SIGNS[finding.level]


def finding_notes(findings: Sequence[Finding]) -> Iterator[str]:
    for finding in findings:
        yield printable(f"({_SIGNS[finding.level]}) {finding.title()}. {finding.evidence}")
    if not findings:
        yield "The checker has no finding in this search. treeviz check lists what it could not check."
