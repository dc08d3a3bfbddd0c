"""What `check` says of one trace."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from textwrap import dedent
from typing import Any

from treeviz.checker.findings import Finding, NotChecked
from treeviz.checker.rule import Level
from treeviz.reporting.report import Column, Report, Table
from treeviz.reporting.wording import counted
from treeviz_traces.moves import format_moves

SOUND, FAULTY, NOTHING_CHECKED = 0, 1, 3


@dataclass(frozen=True)
class CheckReport(Report):
    name: str
    searches: int
    nodes: int
    findings: list[Finding]
    not_checked: list[NotChecked]
    checked_nothing: bool

    @property
    def errors(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "error"]

    @property
    def advice(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "advice"]

    def flagged_searches(self) -> dict[int, Level]:
        return {search: finding.level for finding in reversed(self.findings) for search, _ in finding.places}

    def flagged_steps(self, search: int) -> dict[int, Finding]:
        """The opening steps of flagged nodes. Of several findings at one node, the gravest is given."""
        return {
            step: finding for finding in reversed(self.findings) for index, step in finding.places if index == search
        }

    def status(self, fail_on: Collection[str] = ()) -> int:
        """The exit status. `fail_on` names advice that is to fail as errors do."""
        if any(finding.level == "error" or finding.rule in fail_on for finding in self.findings):
            return FAULTY
        return NOTHING_CHECKED if self.checked_nothing else SOUND

    def verdict(self) -> str:
        if self.checked_nothing and not self.findings:
            return "Nothing could be checked"
        errors = counted(len(self.errors), "error") if self.errors else "No errors"
        return f"{errors}, {counted(len(self.advice), 'piece')} of advice" if self.advice else errors

    def headline(self) -> str:
        return f"{self.verdict()} in {counted(self.searches, 'search', 'searches')} ({counted(self.nodes, 'node')})."

    def to_dict(self) -> dict[str, Any]:
        return {
            "searches": self.searches,
            "nodes": self.nodes,
            "not_checked": [{"rule": gap.rule or None, "reason": gap.reason} for gap in self.not_checked],
            "findings": [finding.to_dict() for finding in self.findings],
        }

    def tables(self) -> list[Table]:
        columns = [Column(title) for title in ("Level", "Rule", "Where", "Count", "Search", "Path")]
        rows = [
            (
                finding.level,
                finding.rule,
                f"{finding.file}:{finding.line}" if finding.file else None,
                finding.count,
                finding.search,
                format_moves(finding.path) or "root",
            )
            for finding in self.findings
        ]
        return [Table("", columns, rows)]

    def notes(self) -> list[str]:
        notes = [describe(finding) for finding in self.findings]
        if self.not_checked:
            rules_by_reason = defaultdict(list)
            for gap in self.not_checked:
                rules_by_reason[gap.reason].append(gap.rule)
            gaps = [NotChecked(", ".join(filter(None, rules)), reason) for reason, rules in rules_by_reason.items()]
            notes.append("\n".join(["Not checked:", *(f"  {gap}" for gap in gaps)]))
        return notes


def describe(finding: Finding) -> str:
    """The finding as a paragraph, with its source lines."""
    texts = dedent("\n".join(text for _, text in finding.source)).split("\n")
    source = [
        f"{'>' if line == finding.line else ' '} {line:4}  {text}".rstrip()
        for (line, _), text in zip(finding.source, texts, strict=False)
    ]
    return "\n".join([f"{finding.title()}.", finding.evidence, finding.mend, *source])
