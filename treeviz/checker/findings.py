"""Turns the ledger's tallies into findings: one for each fault, with no echoes."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from treeviz.checker.ledger import ADJUSTING, CAUSE, FORWARD_PRUNING, STANDING_PAT, Account, Ledger, Tally
from treeviz.checker.rule import Level
from treeviz.reporting.wording import counted
from treeviz_traces.moves import format_moves
from treeviz_traces.records import Site
from treeviz_traces.trace import Trace

_LINES_AROUND = 3
_INFERRED = {
    STANDING_PAT: "stand-pat scores",
    FORWARD_PRUNING: "forward pruning",
    ADJUSTING: "a discount or win distance",
}


@dataclass(frozen=True)
class Finding:
    """One fault. `search`, `step` and `path` are its first node's; `places` are (search, step) of it and others."""

    rule: str
    level: Level
    count: int
    search: int
    step: int
    path: tuple[str, ...]
    file: str | None
    line: int | None
    function: str | None
    evidence: str
    mend: str
    source: tuple[tuple[int, str], ...]
    places: tuple[tuple[int, int], ...]

    @property
    def message(self) -> str:
        return f"{self.evidence} {self.mend}"

    def title(self) -> str:
        place = f", {self.file}:{self.line}" if self.file else ""
        return (
            f"{self.level.capitalize()}, {self.rule}{place}, {'once' if self.count == 1 else f'{self.count:,} times'}"
        )

    def to_dict(self) -> dict[str, Any]:
        keys = ("rule", "level", "count", "search", "step", "path", "file", "line", "function", "message")
        return {key: getattr(self, key) for key in keys} | {"path": list(self.path)}


@dataclass(frozen=True)
class NotChecked:
    """`rule` is empty where the gap concerns all rules."""

    rule: str
    reason: str

    def __str__(self) -> str:
        return f"{self.rule}: {self.reason}." if self.rule else f"{self.reason[:1].upper()}{self.reason[1:]}."


def gather_findings(ledger: Ledger, sites: list[Site | None], trace: Trace) -> list[Finding]:
    groups = {account.rule.name: _by_function(account, ledger.techniques, sites) for account in ledger.accounts}
    bits = {account.rule.name: account.bit for account in ledger.accounts}
    findings = []
    for account in ledger.accounts:
        rule = account.rule
        causes = [cause for cause in rule.echo_of if groups[cause]]
        if any(tally.is_shared for cause in causes for tally in groups[cause].values()):
            continue
        for function, tally in groups[rule.name].items():
            is_echo = any(
                rule.level == "advice" or tally.alongside & bits[cause] or (function and function in groups[cause])
                for cause in causes
            )
            if not is_echo:
                findings.append(_finding(tally, rule.level, sites[tally.site], trace))
    return sorted(findings, key=lambda finding: (finding.level != "error", finding.search, finding.step))


def gather_gaps(ledger: Ledger) -> list[NotChecked]:
    gaps = [
        NotChecked(rule, reason.replace("{}", counted(count, "node"), 1))
        for (rule, reason), count in ledger.gaps.items()
    ]
    for account in ledger.accounts:
        for technique, name in _INFERRED.items():
            count = sum(
                tally.count for tally in account.tallies.values() if tally.unless & ledger.techniques & technique
            )
            if count:
                reason = f"{counted(count, 'node')} gave no reason for what looks like {name}, and passed as that"
                gaps.append(NotChecked(account.rule.name, reason))
                break
    return gaps


def _by_function(account: Account, techniques: int, sites: list[Site | None]) -> dict[object, Tally]:
    """A function's several returns are one fault."""
    groups: dict[object, list[Tally]] = defaultdict(list)
    for tally in account.tallies.values():
        if not tally.unless & techniques:
            site = sites[tally.site]
            groups[site and (site.file, site.function or site.line)].append(tally)
    merged = {}
    for function, tallies in groups.items():
        first, *others = sorted(tallies, key=lambda tally: (tally.search, tally.step))
        for other in others:
            first.absorb(other)
        merged[function] = first
    return merged


def _evidence(tally: Tally, trace: Trace) -> str:
    if tally.cause is None:
        return tally.evidence
    search, step = tally.cause
    path = trace.searches[search].node_at(step).path
    node = f"The node at path {format_moves(path)}" if path else "The root"
    when = f"step {step}" if search == tally.search else f"step {step} of search {search}"
    return tally.evidence.replace(CAUSE, f"{node} ({when})")


def _finding(tally: Tally, level: Level, site: Site | None, trace: Trace) -> Finding:
    lines = trace.catalogue.sources.get(site.file, {}) if site else {}
    near = range(site.line - _LINES_AROUND, site.line + _LINES_AROUND + 1) if site else range(0)
    return Finding(
        rule=tally.rule,
        level=level,
        count=tally.count,
        search=tally.search,
        step=tally.step,
        path=tally.path,
        file=site.file if site else None,
        line=site.line if site else None,
        function=site.function or None if site else None,
        evidence=_evidence(tally, trace),
        mend=tally.mend,
        source=tuple((line, lines[line]) for line in near if line in lines),
        places=tuple(sorted(set(tally.places))),
    )
