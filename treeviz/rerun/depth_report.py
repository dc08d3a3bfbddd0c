"""The depth sweep as a report to hand in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from treeviz.reporting.report import Exhibit
from treeviz.searching.sweep_result import Measured, SweepResult

if TYPE_CHECKING:
    from treeviz_traces.trace import Trace

_LEAVES_ON_A_PAGE = 18
_WHAT_COUNTS = (
    "A node is a position visited: the root, each leaf and each table hit, and again for each re-search and pass. "
    "Node reduction is 100 × (1 − nodes ÷ the first agent's nodes), and speedup is the first agent's time ÷ the "
    "time. Times are measured with no recording."
)


class DepthReport(SweepResult):
    """Saved as html or md, it adds the position, the trees, the checker's findings and what counts as a node."""

    def __init__(
        self,
        measured: Sequence[Measured],
        traces: Callable[[], list[tuple[Measured, Trace]]],
        subject: str,
        baseline: str,
        remarks: Sequence[str] = (),
    ) -> None:
        """`traces` gives the searches to draw and check, and is called only for the document."""
        super().__init__(measured)
        self._traces = traces
        self._subject = subject
        self.remarks = list(remarks)
        for row in self.rows:
            if self._firsts[row["depth"]].agent != baseline:
                row["node_reduction"] = row["speedup"] = None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | ({"remarks": self.remarks} if self.remarks else {})

    def headline(self) -> str:
        sentence = super().headline().replace("without cutoffs visits", "the search without cutoffs visits")
        return sentence.replace("as written visits", "the search as written visits")

    def notes(self) -> list[str]:
        return super().notes() + self.remarks

    def exhibits(self) -> list[Exhibit]:
        from treeviz.checker.api import check

        traces = self._traces()
        boards = (trace.search().info.get("board") or trace.root.opening.position for _, trace in traces)
        exhibits = [Exhibit("The position", listing=f"{self._subject}\n\n{next(filter(None, boards), '')}")]
        for measured, trace in traces:
            exhibits.append(Exhibit(f"The tree: {measured.agent}, depth {measured.depth}", svg=_tree_svg(trace)))
        for measured, trace in traces[1:] or traces:
            report = check(trace)
            lines = [report.headline(), *(f"{finding.title()}. {finding.message}" for finding in report.findings)]
            exhibits.append(Exhibit(f"Findings: {measured.agent}, depth {measured.depth}", text="\n\n".join(lines)))
        return [*exhibits, Exhibit("What counts as a node", text=_WHAT_COUNTS)]


def _tree_svg(trace: Trace) -> str:
    from treeviz.exporting.figure.page import Page
    from treeviz.exporting.formats.svg import svg_text
    from treeviz.exporting.pictures import figure_of
    from treeviz.exporting.request import Request
    from treeviz_traces.selection import Selector

    request = Request(trace, Selector(), leaves=_LEAVES_ON_A_PAGE)
    return svg_text(Page(figure_of(request, trace.search())).drawings()[0])
