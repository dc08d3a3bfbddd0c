"""What `verify` reports."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from treeviz.reporting.report import Column, Report, Table
from treeviz.reporting.wording import counted, number
from treeviz_traces.trace import Trace

_MOST_EXPLAINED = 5


@dataclass
class Disagreement:
    """`path` leads to the deepest node where the two traces conflict. `treeviz.view` opens them in Compare."""

    search: int
    value: float | None
    true_value: float | None
    move: str | None
    true_move: str | None
    move_value: float | None
    path: tuple[str, ...]
    cause: str
    smallest_depth: int | None
    as_written: Trace = field(repr=False)
    without_cutoffs: Trace = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        return {name: fact for name, fact in vars(self).items() if not isinstance(fact, Trace)}

    def answer(self) -> str:
        answer = f"Search {self.search} answers {_answer(self.move, self.value)}"
        answer += f", where the truth is {_answer(self.true_move, self.true_value)}."
        if self.move_value is not None and self.move != self.true_move:
            answer += f" Move {self.move} is really worth {number(self.move_value)}."
        return answer


@dataclass
class VerifyReport(Report):
    """`choices` are the disagreements that come from pruning on purpose. They are no errors."""

    searches: int = 0
    disagreements: list[Disagreement] = field(default_factory=list)
    choices: list[Disagreement] = field(default_factory=list)
    not_verified: dict[int, str] = field(default_factory=dict)  # the reason, by search
    remarks: list[str] = field(default_factory=list)

    def to_dict(self) -> dict[str, Any]:
        return {
            "searches": self.searches,
            "disagreements": [found.to_dict() for found in self.disagreements],
            "choices": [found.to_dict() for found in self.choices],
            "not_verified": [{"search": search, "reason": reason} for search, reason in self.not_verified.items()],
            "remarks": self.remarks,
        }

    def headline(self) -> str:
        searches = counted(self.searches, "search", "searches")
        if not self.searches:
            return "Nothing was verified: no minimax search ran."
        agreeing = self.searches - len(self.disagreements) - len(self.choices) - len(self.not_verified)
        parts = {
            "wrong": len(self.disagreements),
            "the same without cutoffs": agreeing,
            "different by choice": len(self.choices),
            "not verified": len(self.not_verified),
        }
        return f"{searches}: {', '.join(f'{count:,} {state}' for state, count in parts.items() if count)}."

    def tables(self) -> list[Table]:
        titles = ("Search", "Value", "True value", "Move", "True move", "Smallest depth")
        columns = [Column(title, number if "alue" in title else None) for title in titles]
        rows = [[d.search, d.value, d.true_value, d.move, d.true_move, d.smallest_depth] for d in self.disagreements]
        return [Table("Disagreements", columns, rows)] if rows else []

    def notes(self) -> list[str]:
        notes = [
            f"{found.answer()} {found.cause}"
            + (f" The fault first shows at depth {found.smallest_depth}." if found.smallest_depth else "")
            for found in self.disagreements[:_MOST_EXPLAINED]
        ]
        notes += [f"A choice, and its cost. {found.answer()} {found.cause}" for found in self.choices[:_MOST_EXPLAINED]]
        by_reason = defaultdict(list)
        for search, reason in self.not_verified.items():
            by_reason[reason].append(str(search))
        notes += [f"Not verified, search {', '.join(found)}: {reason}." for reason, found in by_reason.items()]
        return notes + self.remarks


def _answer(move: str | None, value: float | None) -> str:
    return f"value {number(value)}" + ("" if move is None else f" by move {move}")
