"""The running totals of a match."""

from collections import Counter
from dataclasses import dataclass, field

from treeviz.arena.elo import PairCounts
from treeviz.arena.game_record import NOBODY, GameRecord
from treeviz.arena.match_file import Plan
from treeviz.arena.rules import Rules


@dataclass
class PairingTotals:
    """`scores` counts the first player's."""

    scores: Counter[float] = field(default_factory=Counter)
    lines: set[tuple[str, ...]] = field(default_factory=set)


@dataclass
class DuelTotals:
    counts: list[int] = field(default_factory=lambda: [0] * 5)
    lines: set[tuple[tuple[str, ...], ...]] = field(default_factory=set)

    def pairs(self) -> PairCounts:
        return PairCounts(tuple(self.counts), len(self.lines))


@dataclass
class AgentTotals:
    moves: int = 0
    nodes: int = 0
    microseconds: int = 0
    forfeits: int = 0


class Standings:
    """Games may be added in any order, and the totals come out the same.

    A sequential test therefore counts them by number, and none past the pair that decides it.
    """

    def __init__(self, rules: Rules, plan: Plan) -> None:
        self.rules = rules
        self.plan = plan
        self.games: dict[int, GameRecord] = {}
        self.pairings = {pairing: PairingTotals() for pairing in rules.pairings}
        self.duels = {duel: DuelTotals() for duel in rules.duels}
        self.agents = [AgentTotals() for _ in rules.entrants]
        self.llr = 0.0
        self.verdict: str | None = None
        self._early: dict[int, GameRecord] = {}

    @property
    def planned(self) -> int:
        return self.plan.rounds * len(self.rules.pairings)

    @property
    def is_complete(self) -> bool:
        return self.verdict is not None or len(self.games) == self.planned

    def has(self, number: int) -> bool:
        return number in self.games or number in self._early

    def add(self, game: GameRecord) -> None:
        if game.number > self.planned:
            return
        if self.plan.sprt is None:
            self._count(game)
            return
        self._early[game.number] = game
        while self.verdict is None and len(self.games) + 1 in self._early:
            self._count(self._early.pop(len(self.games) + 1))

    def _count(self, game: GameRecord) -> None:
        self.games[game.number] = game
        first, second = game.fixture.first, game.fixture.second
        self.pairings[first, second].scores[game.score] += 1
        self.pairings[first, second].lines.add(tuple(game.moves))
        seated = self.agents[first], self.agents[second]
        for seat, nodes, microseconds in zip(game.seats, game.nodes, game.microseconds, strict=True):
            if seat != NOBODY:
                seated[seat].moves += 1
                seated[seat].nodes += nodes
                seated[seat].microseconds += microseconds
        if game.forfeit:
            seated[game.forfeit.seat].forfeits += 1
        if first < second and game.number + 1 in self.games:
            self._count_pair(game, self.games[game.number + 1])
        elif first > second and game.number - 1 in self.games:
            self._count_pair(self.games[game.number - 1], game)

    def _count_pair(self, there: GameRecord, back: GameRecord) -> None:
        duel = self.duels[there.fixture.first, there.fixture.second]
        duel.counts[int(2 * (there.score + 1 - back.score))] += 1
        duel.lines.add((tuple(there.moves), tuple(back.moves)))
        if self.plan.sprt:
            self.llr = self.plan.sprt.llr(duel.pairs())
            self.verdict = self.plan.sprt.verdict(self.llr)
