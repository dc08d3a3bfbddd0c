"""What the inspector shows of a node, whatever the step: its board, its facts and its source lines."""

import json
from collections.abc import Callable
from functools import lru_cache
from pathlib import PureWindowsPath

from treeviz.analysis.phrasing import PLAYERS, Link, Numbers, Part
from treeviz.analysis.transpositions import Positions
from treeviz.reporting.wording import counted, number, printable
from treeviz.viewer.boards import MovingBoard, text_board
from treeviz.viewer.drawing import Json, parts_json, present
from treeviz_engine.registry import recorded_game, recorded_terms
from treeviz_traces.errors import TreevizError, shorten
from treeviz_traces.event import Event
from treeviz_traces.records import Site
from treeviz_traces.search import Search
from treeviz_traces.vocabulary import SIDE_NAMES

_CACHED_EVENTS = 512
_SOURCE_CONTEXT = 2
_LONGEST_FIELD = 300


class Inspector:
    """`event_at` reads one event. Whoever inspects every node can give a faster one than the search's own."""

    def __init__(self, search: Search, event_at: Callable[[int], Event] | None = None) -> None:
        self._search = search
        self._event_at = event_at or lru_cache(_CACHED_EVENTS)(search.event)
        self._numbers = Numbers.of(search)
        self._positions = Positions(search)
        game = None if "tree" in search.info else recorded_game(search.info)
        self._board = MovingBoard(game) if game and game.picture() else None

    def inspect(self, node: int, own_numbers: bool = False) -> Json:
        opening, closing = self._event_at(node), self._event_at(self._search.structure.end[node])
        if closing.ply != opening.ply:  # the trace ends first
            closing = opening
        events = [opening] if closing is opening else [opening, closing]
        return {
            "facts": [[label, parts_json(parts)] for label, parts in self._facts(opening, closing, own_numbers)],
            "sources": [self._source(event.step, event.site) for event in events if event.site],
            **present(board=self._draw(opening), keyed=opening.key is not None and opening.ply > 1),
        }

    def terms(self, node: int) -> list[object]:
        """More facts, for a leaf that a built-in evaluation valued: the parts of its value, in the root's view."""
        opening = self._event_at(node)
        if self._board is None or opening.reason not in ("depth limit", "stand-pat"):
            return []
        try:
            terms = recorded_terms(self._search.info, self._moves(node))
        except TreevizError:  # a null move on the way
            return []
        return [[f"Term: {name}", [number(term)]] for name, term in terms.items() if term]

    def _moves(self, step: int) -> list[str]:
        parents, moves = self._search.structure.parent, []
        while parents[step] >= 0:
            moves.append(self._event_at(step).move or "")
            step = parents[step]
        return moves[::-1]

    def _draw(self, opening: Event) -> Json | None:
        parents = self._search.structure.parent
        if self._board is None:
            if opening.kind == "PRUNED" and not opening.position:  # it was never played, so show where it was skipped
                opening = self._event_at(parents[opening.step])
            text, parent = self._text(opening), parents[opening.step]
            return text_board(text, self._text(self._event_at(parent)) if parent >= 0 else None) if text else None
        return self._board.after(self._moves(opening.step))

    def _text(self, opening: Event) -> str | None:
        board = None if opening.ply or self._search.info.get("path") else self._search.info.get("board")
        return opening.position or (board if isinstance(board, str) else None)

    def _facts(self, opening: Event, closing: Event, own_numbers: bool) -> list[tuple[str, list[Part]]]:
        is_skipped = opening.kind == "PRUNED"
        facts: dict[str, Part | None] = {}
        if not is_skipped:
            player = PLAYERS[SIDE_NAMES.index(opening.side)]
            left = f", {counted(opening.depth, 'ply', 'plies')} left" if opening.depth and opening.depth > 0 else ""
            facts["To move"] = player + left
        given = opening if own_numbers else opening.in_root_view()
        if given.alpha is not None and given.beta is not None:
            facts["Window then" if is_skipped else "Given"] = self._numbers.window(given.alpha, given.beta)
        if not self._search.is_mcts:
            facts["Skipped by" if is_skipped else "Ending"] = closing.reason
        facts["Marks"] = ", ".join(dict.fromkeys(opening.marks + closing.marks))
        facts["Prior" if self._search.is_mcts else "Odds"] = None if opening.prior is None else number(opening.prior)
        if closing.reason == "table hit":
            stored = self._positions.stored_by(opening.step, self._search.steps)
            facts["Stored by"] = (
                "an earlier search, or a node with no key" if stored is None else Link(f"step {stored:,}", stored)
            )
        for name, field in {**opening.fields, **closing.fields}.items():
            facts.setdefault(
                shorten(name), shorten(field if isinstance(field, str) else json.dumps(field), _LONGEST_FIELD)
            )
        return [(printable(label), [part]) for label, part in facts.items() if part]

    def _source(self, step: int, site: Site) -> Json:
        stored = self._search.catalogue.sources.get(site.file, {})
        near = range(site.line - _SOURCE_CONTEXT, site.line + _SOURCE_CONTEXT + 1)
        return {
            "step": step,
            **source_json(site.file, site.line, [(line, stored[line]) for line in near if line in stored]),
        }


def source_json(file: str, line: int, lines: list[tuple[int, str]]) -> Json:
    """The file loses its folders (of any system) and the lines their common indent: the inspector is narrow."""
    texts = [printable(text).expandtabs(4).rstrip() for _, text in lines]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    shown = [[place, text[indent:]] for (place, _), text in zip(lines, texts, strict=True)]
    return {"file": printable(PureWindowsPath(file).name), "line": line, "lines": shown}
