"""A match and its games, worded for the Arena screen to draw."""

from math import isfinite, isnan
from typing import Any

from treeviz.arena.commands import match_command
from treeviz.arena.game_record import NOBODY
from treeviz.arena.game_report import GameReport, heights, largest_swing, value_text, values_of
from treeviz.arena.match_report import MatchReport, interval_text, signed_elo
from treeviz.arena.results import Rating
from treeviz.reporting.wording import counted, duration
from treeviz_traces.moves import format_moves

_GAMES_A_PAGE = 50


def results_view(report: MatchReport) -> dict[str, Any]:
    labels = report.rules.labels
    return {
        "verdict": report.verdict(),
        "tally": f"{report.rules.game}: {report.tally()}",
        "warnings": report.warnings() + [_forfeit_text(*row) for row in report.forfeits_table().texts()],
        "labels": labels,
        "ratings": [_rating(rating, labels) for rating in report.ratings],
        "cells": [
            {
                "first": first,
                "second": second,
                "text": f"{pairing.wins:,}–{pairing.losses:,}–{pairing.draws:,}",
                "lead": (pairing.wins - pairing.losses) / max(1, pairing.wins + pairing.losses + pairing.draws),
            }
            for (first, second), pairing in zip(report.rules.pairings, report.pairings, strict=True)
        ],
        "progress": f"{report.games:,} of {report.planned:,} games",
        "share": 1 if report.complete else report.games / max(1, report.planned),
        "complete": report.complete,
        "command": match_command(report.rules, report.plan),
    }


def _forfeit_text(agent: str, games: str, where: str, reason: str) -> str:
    return f"{agent} forfeited {games} {'game' if games == '1' else 'games'}, first in {where}: {reason}"


def _rating(rating: Rating, labels: list[str]) -> dict[str, Any]:
    is_anchor = rating.agent == labels[0]
    cost = f"{duration(rating.seconds_per_move)} and {counted(round(rating.nodes_per_move or 0), 'node')} a move"
    return {
        "agent": labels.index(rating.agent),
        "spec": rating.spec,
        "elo": rating.elo,
        "low": rating.low if isfinite(rating.low) else None,
        "high": rating.high if isfinite(rating.high) else None,
        "text": signed_elo(rating.elo),
        "interval": "reference" if is_anchor else interval_text(rating.low, rating.high),
        "cost": "" if rating.seconds_per_move is None else cost,
    }


def games_view(report: MatchReport, pairing: int | None, page: int) -> dict[str, Any]:
    pairings, labels = report.rules.pairings, report.rules.labels
    is_filtered = pairing is not None and 0 <= pairing < len(pairings)
    numbers = sorted(number for number in report.records if not is_filtered or (number - 1) % len(pairings) == pairing)
    pages = max(1, -(-len(numbers) // _GAMES_A_PAGE))
    page = min(max(page, 0), pages - 1)
    games = [report.records[number] for number in numbers[page * _GAMES_A_PAGE :][:_GAMES_A_PAGE]]
    return {
        "title": " against ".join(labels[agent] for agent in pairings[pairing or 0]) if is_filtered else "",
        "page": page,
        "pages": pages,
        "games": [
            {
                "number": game.number,
                "first": game.fixture.first,
                "second": game.fixture.second,
                "opening": format_moves(game.opening),
                "result": game.result(),
                "swing": largest_swing(game),
            }
            for game in games
        ],
    }


def game_view(game: GameReport) -> dict[str, Any]:
    """`turns` has one more entry than there are moves: the final position."""
    record = game.record
    turns = [{"text": _turn_text(game, move), "searched": seat != NOBODY} for move, seat in enumerate(record.seats, 1)]
    ending = " ".join([f"The game ended {record.result()}.", *game.notes()])
    lanes = []
    for seat in (0, 1):
        values = values_of(record, seat)
        points = zip(values, heights(values.values()), map(value_text, values.values()), strict=True)
        lanes.append(
            {
                "agent": record.agent_at(seat),
                "label": game.second if seat else game.first,
                "points": [{"move": move, "height": height, "text": text} for move, height, text in points],
            }
        )
    first_search = next((move for move, seat in enumerate(record.seats, 1) if seat != NOBODY), 1)
    return {
        "result": record.result(),
        "opening": record.opening_length,
        "lanes": lanes,
        "turns": [*turns, {"text": ending, "searched": False}],
        "start": len(turns) + 1 if record.forfeit else largest_swing(record) or first_search,
    }


def _turn_text(game: GameReport, move: int) -> str:
    record, index = game.record, move - 1
    if record.seats[index] == NOBODY:
        return f"Move {move}: {record.moves[index]}, drawn at random ({game.mover(move)})."
    value = "" if isnan(record.values[index]) else f" Its own value: {value_text(record.values[index])}."
    cost = f"{counted(record.nodes[index], 'node')} in {duration(record.microseconds[index] / 1e6)}"
    return f"Move {move}: {game.mover(move)} plays {record.moves[index]}.{value} {cost}."
