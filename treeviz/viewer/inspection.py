"""What the inspector shows of a node, whatever the step: its board, its facts and its source lines."""

import json
from threading import Lock

from treeviz.analysis.phrasing import PLAYERS, Link, Numbers, Part
from treeviz.analysis.transpositions import Positions
from treeviz.reporting.wording import counted, number, printable
from treeviz.viewer.boards import board_after, text_board
from treeviz.viewer.drawing import Json, parts_json, present
from treeviz_engine.registry import recorded_game
from treeviz_traces.errors import shorten
from treeviz_traces.event import Event
from treeviz_traces.node import Node
from treeviz_traces.records import Site
from treeviz_traces.search import Search
from treeviz_traces.vocabulary import SIDE_NAMES

_SOURCE_CONTEXT = 2
_LONGEST_FIELD = 300


class Inspector:
    def __init__(self, search: Search) -> None:
        self._search = search
        self._numbers = Numbers.of(search)
        self._positions = Positions(search)
        self._game = recorded_game(search.info)
        self._has_picture = self._game is not None and self._game.picture() is not None
        self._game_lock = Lock()

    def inspect(self, step: int, own_numbers: bool = False) -> Json:
        node = self._search.node_at(step)
        opening, closing = node.opening, node.closing or node.opening
        sources = [self._source(event.step, event.site) for event in {opening.step: opening, closing.step: closing}.values() if event.site]
        return {
            "facts": [[label, parts_json(parts)] for label, parts in self._facts(node, closing, own_numbers)],
            "sources": sources,
            **present(board=self._board(node), keyed=opening.key is not None and node.ply > 1),
        }

    def _board(self, node: Node) -> Json | None:
        if self._game is not None and self._has_picture:
            moves = [self._move(ancestor.step) for ancestor in node.line[1:]]
            with self._game_lock:
                return board_after(self._game, moves)
        text = self._text(node)
        return text_board(text, node.parent and self._text(node.parent)) if text else None

    def _move(self, step: int) -> str:
        code = self._search.columns(["move"], step, step + 1)["move"][0]
        return self._search.labels[code] if code >= 0 else ""

    def _text(self, node: Node) -> str | None:
        board = self._search.info.get("board") if node.parent is None and "tree" not in self._search.info else None
        return node.opening.position or (board if isinstance(board, str) else None)

    def _facts(self, node: Node, closing: Event, own_numbers: bool) -> list[tuple[str, list[Part]]]:
        opening = node.opening
        facts: dict[str, Part | None] = {}
        if not node.is_pruned:
            player = PLAYERS[SIDE_NAMES.index(opening.side)]
            left = f", {counted(opening.depth, 'ply', 'plies')} left" if opening.depth and opening.depth > 0 else ""
            facts["To move"] = player + left
        given = opening if own_numbers else opening.in_root_view()
        if given.alpha is not None and given.beta is not None:
            facts["Window then" if node.is_pruned else "Given"] = self._numbers.window(given.alpha, given.beta)
        if not self._search.is_mcts:
            facts["Skipped by" if node.is_pruned else "Ends by"] = closing.reason
        facts["Marks"] = ", ".join(dict.fromkeys(opening.marks + closing.marks))
        facts["Prior" if self._search.is_mcts else "Odds"] = None if opening.prior is None else number(opening.prior)
        if closing.reason == "table hit":
            stored = self._positions.stored_by(node.step, self._search.steps)
            facts["Stored by"] = "an earlier search, or a node with no key" if stored is None else Link(f"step {stored:,}", stored)
        for name, field in {**opening.fields, **closing.fields}.items():
            facts.setdefault(shorten(name), shorten(field if isinstance(field, str) else json.dumps(field), _LONGEST_FIELD))
        return [(printable(label), [part]) for label, part in facts.items() if part]

    def _source(self, step: int, site: Site) -> Json:
        stored = self._search.catalogue.sources.get(site.file, {})
        near = range(site.line - _SOURCE_CONTEXT, site.line + _SOURCE_CONTEXT + 1)
        return {"step": step, **source_json(site.file, site.line, [(line, stored[line]) for line in near if line in stored])}


def source_json(file: str, line: int, lines: list[tuple[int, str]]) -> Json:
    """The lines lose the indentation that they share, since the inspector is narrow."""
    texts = [printable(text).expandtabs(4).rstrip() for _, text in lines]
    indent = min((len(text) - len(text.lstrip()) for text in texts if text), default=0)
    shown = [[place, text[indent:]] for (place, _), text in zip(lines, texts, strict=True)]
    return {"file": printable(file), "line": line, "lines": shown}
