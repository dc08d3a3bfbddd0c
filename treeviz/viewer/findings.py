"""The checker's report, as the Findings panel and the tree's badges show it."""

from treeviz.checker.findings import Finding
from treeviz.checker.report import CheckReport
from treeviz.reporting.wording import counted, printable
from treeviz.viewer.drawing import Json
from treeviz.viewer.inspection import source_json
from treeviz.viewer.replay import Replay
from treeviz_traces.errors import shorten
from treeviz_traces.moves import format_moves
from treeviz_traces.trace import Trace

UNCHECKED: Json = {
    "headline": "Findings belong to a whole trace. Show the trace, or call treeviz.check on it.",
    "tally": "Not checked",
    "findings": [],
    "notChecked": [],
    "searches": {},
    "flags": [],
    "stops": [],
}


def findings_json(report: CheckReport, trace: Trace, replay: Replay | None) -> Json:
    """With no `replay`, the steps on show are not all those that were checked, so nothing links to them.

    A link leads to the step that closes the node, where its value can be seen.
    """

    def closing(search: int, step: int) -> int | None:
        return int(trace[search].structure.end[step]) if replay and trace[search].steps else None

    shown = replay.search.index if replay else -1
    flagged = report.flagged_steps(shown)
    return {
        "headline": report.headline(),
        "tally": report.verdict(),
        "findings": [
            _finding_json(finding, report.searches > 1, closing(finding.search, finding.step))
            for finding in report.findings
        ],
        "notChecked": [printable(str(gap)) for gap in report.not_checked],
        "searches": {str(index): level for index, level in report.flagged_searches().items()},
        "flags": [{"step": replay.node_id(step), "level": found.level} for step, found in flagged.items() if replay],
        "stops": sorted(
            {
                (search, (closing(search, step) or 0) if search == shown else step)
                for finding in report.findings
                for search, step in finding.places
                if replay
            }
        ),
    }


def _finding_json(finding: Finding, names_search: bool, step: int | None) -> Json:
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
        "step": step,
        "source": source or None,
    }
