"""The checker's report, as the Findings panel and the tree's badges show it."""

from collections.abc import Callable

from treeviz.checker.findings import Finding
from treeviz.checker.report import CheckReport
from treeviz.reporting.wording import counted, printable
from treeviz.viewer.drawing import Json
from treeviz.viewer.inspection import source_json
from treeviz_traces.errors import shorten
from treeviz_traces.moves import format_moves


def findings_json(report: CheckReport | None, search: int, node_id: Callable[[int], int] | None) -> Json:
    """`node_id` gives the drawn node of a step. It is None where the steps shown are not those that were checked."""
    if report is None:
        headline = "Findings belong to a whole trace. Show the trace, or call treeviz.check on it."
        empty: Json = {"findings": [], "notChecked": [], "searches": {}, "flags": [], "steps": []}
        return {"headline": headline, "tally": "Not checked", **empty}
    flagged = report.flagged_steps(search) if node_id else {}
    return {
        "headline": report.headline(),
        "tally": report.verdict(),
        "findings": [_finding_json(finding, report.searches > 1, node_id is not None) for finding in report.findings],
        "notChecked": [printable(str(gap)) for gap in report.not_checked],
        "searches": {str(index): level for index, level in report.flagged_searches().items()},
        "flags": [{"step": node_id(step), "level": finding.level} for step, finding in flagged.items() if node_id],
        "steps": sorted(flagged),
    }


def _finding_json(finding: Finding, names_search: bool, has_step: bool) -> Json:
    place = f"path {shorten(format_moves(finding.path))}" if finding.path else "the root"
    source = finding.file and finding.line and source_json(finding.file, finding.line, list(finding.source))
    return {
        "level": finding.level,
        "rule": finding.rule,
        "times": "once" if finding.count == 1 else counted(finding.count, "time"),
        "evidence": printable(finding.evidence),
        "mend": printable(finding.mend),
        "place": printable(f"First at {place}" + (f", in search {finding.search}" if names_search else "")),
        "search": finding.search,
        "step": finding.step if has_step else None,
        "source": source or None,
    }
