"""What an alpha-beta search tells of itself: always its counts and, given a writer, every event."""

# Compiled by mypyc.

from typing import Final, final

from librt.vecs import extend, vec
from mypy_extensions import i64

from treeviz_engine.game import Game, MoveList
from treeviz_engine.search.scoring import Scorer
from treeviz_engine.search.settings import Settings
from treeviz_traces.records import Totals
from treeviz_traces.vocabulary import ABORTED, CUTOFF, NO_BOUND, UNKNOWN, UNKNOWN_MOVE
from treeviz_traces.writer import EventWriter


@final
class SearchLog:
    def __init__(self, game: Game, scorer: Scorer, settings: Settings, writer: EventWriter | None) -> None:
        self._game: Final = game
        self._scorer: Final = scorer
        self._writer: Final = writer
        self.is_recording: Final[bool] = writer is not None
        self._has_windows: Final[bool] = settings.prunes
        self._has_keys: Final[bool] = settings.table_entries > 0
        self._unknown: Final[float] = UNKNOWN
        self._labels = vec[i64]()  # by move code, plus 1
        self._label: i64 = UNKNOWN_MOVE  # this and the next belong to the node that comes next
        self._marks: i64 = 0
        self._opened: i64 = 0
        self._leaves: i64 = 0
        self._pruned: i64 = 0
        self._cutoffs: i64 = 0
        self._passes: i64 = 0

    def totals(self) -> Totals:
        return Totals(self._opened + self._leaves, self._leaves, self._pruned, self._cutoffs, self._passes)

    def begin_pass(self, marks: i64) -> None:
        self._passes += 1
        self._label, self._marks = UNKNOWN_MOVE, marks

    def announce(self, move: i64, marks: i64) -> None:
        """Say, before it is played, which move leads to the next node."""
        writer = self._writer
        if writer is not None:
            self._label, self._marks = self._label_of(writer, move), marks

    def add_mark(self, mark: i64) -> None:
        self._marks |= mark

    def set_probability(self, probability: float) -> None:
        if self._writer is not None:
            self._writer.set_selection(probability, UNKNOWN)

    def leaf(self, value: float, alpha: float, beta: float, depth: i64, bound: i64, reason: i64) -> float:
        """Give `value` back."""
        self._leaves += 1
        if self.is_recording:
            self._write_leaf(value, alpha, beta, depth, bound, reason)
        return value

    def enter(self, side: i64, alpha: float, beta: float, depth: i64, stand_pat: float) -> None:
        self._opened += 1
        if self.is_recording:
            self._write_enter(side, alpha, beta, depth, stand_pat)

    def cutoff(self, moves: MoveList, first_skipped: i64, alpha: float, beta: float) -> None:
        self._cutoffs += 1
        self._pruned += moves.size - first_skipped
        if self.is_recording:
            self._write_pruned(moves, first_skipped, alpha, beta)

    def exit(self, best_move: i64, value: float, alpha: float, beta: float, bound: i64, reason: i64) -> None:
        writer = self._writer
        if writer is not None:
            if self._has_keys:
                writer.set_key(self._game.key())
            label = best_move if best_move == UNKNOWN_MOVE else self._label_of(writer, best_move)
            writer.exit(label, value, self._edge(alpha), self._edge(beta), bound, reason, 0)

    def abort_pass(self) -> None:
        """Close the open nodes with no value."""
        writer = self._writer
        while writer is not None and writer.ply:
            writer.exit(UNKNOWN_MOVE, UNKNOWN, UNKNOWN, UNKNOWN, NO_BOUND, ABORTED, 0)

    def _write_enter(self, side: i64, alpha: float, beta: float, depth: i64, stand_pat: float) -> None:
        writer = self._writer
        if writer is not None:
            self._describe_position(writer)
            writer.enter(self._label, side, self._edge(alpha), self._edge(beta), depth, self._marks, stand_pat)

    def _write_pruned(self, moves: MoveList, first_skipped: i64, alpha: float, beta: float) -> None:
        writer = self._writer
        if writer is not None:
            for index in range(first_skipped, moves.size):
                writer.pruned(self._label_of(writer, moves.items[index]), alpha, beta, CUTOFF)

    def _write_leaf(self, value: float, alpha: float, beta: float, depth: i64, bound: i64, reason: i64) -> None:
        writer = self._writer
        if writer is not None:
            self._describe_position(writer)
            alpha, beta = self._edge(alpha), self._edge(beta)
            writer.leaf(self._label, self._scorer.side(), value, alpha, beta, depth, bound, reason, self._marks)

    def _edge(self, edge: float) -> float:
        """Plain minimax has no window."""
        return edge if self._has_windows else self._unknown

    def _describe_position(self, writer: EventWriter) -> None:
        if self._has_keys:
            writer.set_key(self._game.key())
        if not self._game.is_built_in:
            writer.set_text(self._game.text(), "")

    def _label_of(self, writer: EventWriter, move: i64) -> i64:
        if move < len(self._labels) and self._labels[move]:
            return self._labels[move] - 1
        return self._learn_label(writer, move)

    def _learn_label(self, writer: EventWriter, move: i64) -> i64:
        label = writer.label(self._game.move_name(move))
        if self._game.has_fixed_move_names:
            if move >= len(self._labels):
                self._labels = extend(self._labels, vec[i64]([0] * (move + 1)))
            self._labels[move] = label + 1
        return label
