"""The answer key of an exercise: what the learner must enter, in the order of the search, and why."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from math import isinf, isnan
from typing import Literal

from treeviz.analysis.families import Family, Member
from treeviz.analysis.narration import Narrator
from treeviz.analysis.phrasing import PLAYERS, Numbers
from treeviz.reporting.wording import printable
from treeviz_traces.moves import format_moves
from treeviz_traces.search import Search
from treeviz_traces.vocabulary import CHANCE, ENTER, MAX, MIN

Kind = Literal["alpha", "beta", "value", "cut"]
_MOST_VALUES_LISTED = 8


@dataclass(frozen=True)
class Question:
    """`node` is an opening step. `pitfalls` are likely wrong numbers, each with what went wrong."""

    kind: Kind
    node: int
    asks: str
    answer: float | bool
    why: str
    pitfalls: list[tuple[float, str]] = field(default_factory=list)


class AnswerKey:
    """It asks about the nodes whose opening steps are in `opened`, and about their moves."""

    def __init__(self, search: Search, opened: Container[int]) -> None:
        self._narrator = Narrator(search)
        self._families = self._narrator.families
        self._numbers = Numbers.of(search)
        self._opened = opened

    def questions(self, step: int, path: tuple[str, ...] = ()) -> Iterator[Question]:
        family = self._families.family(step)
        where = printable(f"the node after {format_moves(path)}") if path else "the root"
        if has_window := not isnan(family.standings[0].alpha):
            yield self._bound(family, MAX, where)
            yield self._bound(family, MIN, where)
        for child in family.children:
            if has_window or child.is_skipped:
                yield self._cut(family, child, where)
            if child.event == ENTER and child.step in self._opened:
                yield from self.questions(child.step, (*path, child.name))
        if not isnan(family.head.value):
            yield self._value(family, where)

    def _bound(self, family: Family, side: int, where: str) -> Question:
        """Alpha is MAX's end of the window, and beta is MIN's."""
        first, last = family.standings[0], family.standings[-1]
        given, narrowed, other = (first.alpha, last.alpha, first.beta)
        if side == MIN:
            given, narrowed, other = (first.beta, last.beta, first.alpha)
        symbol, player, value = self._numbers.symbol(side), PLAYERS[side], self._numbers.full(given)
        source = self._families.source_of(self._families.member(family.head.step), side, given)
        why = f"{symbol} is the best that {player} is already sure of, on the way down to this node. "
        if isinf(given) and source is None:
            why += f"No {player} node above it has a value yet, so {symbol} is still {value}."
        elif source is None:
            why += f"The search hands it {symbol} = {value}."
        else:
            line = [member.name for member in self._families.line(source)[1:]]
            how = (
                printable(f"{'move' if len(line) == 1 else 'the line'} {format_moves(line)}")
                if line
                else "standing pat"
            )
            why += f"{player} has secured {value} with {how}, so {symbol} = {value}."
        pitfalls = [
            (narrowed, f"That is {symbol} after this node's own moves. Enter what it is given."),
            (other, "That is the other end of the window."),
        ]
        return Question(
            "alpha" if side == MAX else "beta", family.head.step, f"{symbol} at {where}", given, why, pitfalls
        )

    def _cut(self, family: Family, child: Member, where: str) -> Question:
        standing, player = family.standings[child.index], PLAYERS[family.head.side]
        window = self._numbers.window(standing.alpha, standing.beta)
        if child.is_skipped:
            why = printable(self._narrator.narrate(child.step).text)
        elif family.head.side == CHANCE:
            why = "It is searched: the average needs this outcome too."
        elif not standing.searched:
            why = f"It is searched: {player} has no value here yet. A node's first move is never cut."
        elif standing.alpha < standing.beta:
            why = f"It is searched: the window is {window} by now, which is still open, so this move could matter."
        elif standing.alpha == standing.beta and self._families.search.info.get("strict"):
            why = f"It is searched: the window is {window}, and this search cuts off only when α > β."
        else:
            why = f"This search goes on with it, although the window {window} has closed."
        return Question("cut", child.step, printable(f"move {child.name} of {where}"), child.is_skipped, why)

    def _value(self, family: Family, where: str) -> Question:
        head, numbers = family.head, self._numbers
        seen = [child.value for child in family.children if child.counts]
        asks, player = f"the value of {where}", PLAYERS[head.side]
        if head.value != family.standings[-1].value or not seen:  # an average, fail-hard, or a fault
            return Question("value", head.step, asks, head.value, printable(self._narrator.narrate(head.end).text))
        best, worst = ("highest", "lowest") if head.side == MAX else ("lowest", "highest")
        listed = f" ({', '.join(map(numbers.full, seen))})" if len(seen) <= _MOST_VALUES_LISTED else ""
        why = f"{player} returns the {best} value of the moves that it searched{listed}: {numbers.full(head.value)}."
        if family.children[-1].is_skipped:
            why += " It never sees the values of the skipped moves."
        pitfalls = [
            ((min if head.side == MAX else max)(seen), f"That is the {worst}, but {player} moves here."),
            *(
                (end, "That is an end of the window, which this search does not return.")
                for end in (head.alpha, head.beta)
            ),
        ]
        return Question("value", head.step, asks, head.value, why, pitfalls)
