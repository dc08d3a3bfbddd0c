"""Plays random games, and stops at the first sign that a game breaks a rule on which searches rely."""

from math import isclose, isnan
from typing import Any, NamedTuple

from librt.random import Random

from treeviz_engine.failure import describe
from treeviz_engine.game import FIRST, NATURE, SECOND, Game, MoveList
from treeviz_engine.hosted.game import NoLegalMove, SameName
from treeviz_engine.registry import make_evaluation
from treeviz_traces.errors import shorten

LONGEST_GAME = 2_000

RULES = {
    "has-a-move": "A game that is not over has a legal move.",
    "distinct-moves": "The legal moves of a position are written differently.",
    "asking-changes-nothing": "Asking for the moves, the outcome or a value leaves the position as it is.",
    "position-restored": "Taking a move back restores the position; after() leaves the old one alone.",
    "move-applied": "A move changes the position.",
    "repeatable": "The same move from the same position has the same result. Dice are moves of chance.",
    "key-tells-positions-apart": "Positions with equal keys have the same moves, outcome and value.",
    "probabilities": "The probabilities of chance's moves add up to 1.",
    "noisy-moves-are-legal": "Quiescence follows only legal moves.",
    "numbers": "Outcomes and values are numbers.",
    "runs": "The game's code raises no exception, and gives what is asked of it.",
}


class BrokenRule(Exception):
    def __init__(self, rule: str, evidence: str) -> None:
        super().__init__(evidence)
        self.rule = rule
        self.evidence = evidence


class _View(NamedTuple):
    """All that a search can see of a position."""

    text: str
    key: int | None
    mover: int
    moves: list[str]
    outcome: float | None
    values: tuple[float, ...]


class Inspector:
    """When a rule is broken, `game.played_names` leads to the position, and `position` is its text."""

    def __init__(self, game: Game, seed: int) -> None:
        self.positions = 0
        self.unfinished = 0  # games that were still going at LONGEST_GAME
        self.position = ""
        self._game = game
        self._random = Random(seed)
        self._evaluation = make_evaluation(None, game)
        self._by_key: dict[int, _View] = {}

    def play_a_game(self) -> None:
        try:
            self._play_and_take_back()
        except NoLegalMove:
            raise BrokenRule("has-a-move", "There is none, and the game is not over.") from None
        except SameName as error:
            raise BrokenRule("distinct-moves", describe(error)) from None
        except BrokenRule:
            raise
        except Exception as error:
            raise BrokenRule("runs", describe(error)) from error

    def _play_and_take_back(self) -> None:
        """Undoing a whole game finds what undoing one move cannot, such as one slot for every captured piece."""
        game, line = self._game, [self._inspect()]
        while line[-1].outcome is None and len(line) <= LONGEST_GAME:
            game.advance(game.random_move(self._random))
            line.append(self._inspect())
        self.unfinished += line.pop().outcome is None
        while line:
            name, expected = game.played_names[-1], line.pop()
            self.position = expected.text
            game.pop()
            _compare("position-restored", f"Playing on from {name} and taking it all back", expected, self._view())

    def _inspect(self) -> _View:
        game = self._game
        self.positions += 1
        self.position = game.text()
        view = self._view()
        _compare("asking-changes-nothing", "Asking twice", view._replace(text=self.position), self._view())
        if len(set(view.moves)) < len(view.moves):
            raise BrokenRule("distinct-moves", f"{max(view.moves, key=view.moves.count)} is listed more than once.")
        if view.key is not None:
            twin = self._by_key.setdefault(view.key, view)
            if _for_search(twin) != _for_search(view):
                raise BrokenRule("key-tells-positions-apart", f"It has the same key as this one:\n{twin.text}")
        if view.outcome is None:
            self._inspect_moves(view)
        return view

    def _inspect_moves(self, view: _View) -> None:
        game, moves = self._game, self._game.legal_moves()
        if view.mover == NATURE:
            odds = [game.probability(move) for move in moves]
            if min(odds) < 0 or not isclose(sum(odds), 1, abs_tol=1e-6):
                raise BrokenRule("probabilities", f"They are {shorten(repr(odds))}, with the sum {sum(odds):g}.")
        else:
            noisy = MoveList()
            game.add_noisy_moves(noisy)
            if illegal := {noisy.items[index] for index in range(noisy.size)} - set(moves):
                raise BrokenRule("noisy-moves-are-legal", f"{game.move_name(min(illegal))} is noisy, but not legal.")
        # A few moves of each position keep a wide game quick, and over many positions try all kinds.
        start = self._random.randrange(len(moves))
        results = [self._try(move, view) for move in (moves[start:] + moves[:start])[:3]]
        if len(results) > 1 and all(result == view for result in results):
            raise BrokenRule("move-applied", "The moves that were tried all left it as it was.")

    def _try(self, move: int, before: _View) -> _View:
        game, name, results = self._game, self._game.move_name(move), []
        for _ in range(2):
            game.advance(move)
            self.position = game.text()
            results.append(self._view())
            self.position = before.text
            game.pop()
            _compare("position-restored", f"Playing {name} and taking it back", before, self._view())
        _compare("repeatable", f"Playing {name} a second time", results[0], results[1])
        return results[0]

    def _view(self) -> _View:
        game = self._game
        outcome = game.outcome() if game.is_over() else None
        values = tuple(self._evaluation.evaluate(game, player) for player in (FIRST, SECOND) if outcome is None)
        if any(map(isnan, (outcome or 0.0, *values))):
            raise BrokenRule("numbers", f"The {'evaluation' if values else 'outcome'} is NaN.")
        key = game.key() if game.has_keys else None
        return _View(game.text(), key, game.mover(), game.legal_names(), outcome, values)


def _for_search(view: _View) -> tuple[Any, ...]:
    """Texts may rightly differ, by a move number for one."""
    return (view.mover, sorted(view.moves), view.values) if view.outcome is None else (view.outcome,)


def _compare(rule: str, action: str, expected: _View, found: _View) -> None:
    for aspect, before, after in zip(_View._fields, expected, found, strict=True):
        if before != after:
            if aspect == "text":
                raise BrokenRule(rule, f"{action} gave this instead:\n{after}")
            change = "" if aspect == "key" else f" from {shorten(str(before))} to {shorten(str(after))}"
            raise BrokenRule(rule, f"{action} changed the {aspect}{change}.")
