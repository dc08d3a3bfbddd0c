"""Reads the game and the agents of a match as they were given, and refuses a mistake before any game is played."""

import io
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias

from treeviz.arena.lineup import GAME, Lineup, agent_role, digest
from treeviz.arena.match_file import MAX_AGENTS
from treeviz.arena.openings import MAX_OPENING_PLIES, default_plies, openings
from treeviz.arena.rules import Entrant, Rules
from treeviz.arena.user_code import users_module, with_imports
from treeviz_engine.registry import named_files
from treeviz_engine.spec import Spec
from treeviz_traces.errors import LimitError, TreevizError, shorten

AgentSource: TypeAlias = object

DEFAULT_TIMEOUT = 30.0
_LONGEST_TIMEOUT = 1_000_000
_LABELLED = re.compile(r"\s*([^:=(,\s]+)\s*=(.+)", re.DOTALL)
_CLASS_TOKEN = re.compile(rb"\x8c\x20[0-9a-f]{32}")  # cloudpickle marks each class with one that is drawn at random


def named(sources: Iterable[object], may_pair: bool = True) -> list[tuple[str, Any]]:
    """Each with its name: from `label=spec`, from a dict's key, or else the spec or the object's own name."""
    entries: list[tuple[str, Any]] = []
    for source in sources:
        if isinstance(source, Mapping):
            entries += [(str(label), value) for label, value in source.items()]
        elif isinstance(source, list) or (isinstance(source, tuple) and not (may_pair and _is_pair(source))):
            entries += named(source, may_pair)
        elif isinstance(source, str) and (parts := _LABELLED.fullmatch(source)):
            entries.append((parts[1], parts[2].strip()))
        else:
            entries.append((describe(source), source))
    return entries


def describe(source: object) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    if isinstance(source, tuple | dict):
        return " with ".join(map(describe, source.values() if isinstance(source, dict) else source))
    return str(getattr(source, "__name__", type(source).__name__))


def _is_pair(source: tuple[object, ...]) -> bool:
    """An agent's spec and its evaluation function, or its options that are objects."""
    return len(source) == 2 and isinstance(source[0], str) and (callable(source[1]) or isinstance(source[1], dict))


def enter(
    game: object,
    agents: Iterable[AgentSource],
    seed: int = 0,
    opening_plies: int | None = None,
    self_play: bool = False,
    timeout: float | None = None,
) -> Lineup:
    entries = named(agents)
    if not entries:
        raise TreevizError("a match needs agents, such as alphabeta:depth=4 and mcts.")
    if len(entries) > MAX_AGENTS:
        raise LimitError(f"{len(entries)} agents are over the limit of {MAX_AGENTS} for a match.")
    if opening_plies is not None and not 0 <= opening_plies <= MAX_OPENING_PLIES:
        raise TreevizError(f"opening plies must be from 0 to {MAX_OPENING_PLIES:,}, not {opening_plies}.")
    if timeout is not None and not 0 < timeout <= _LONGEST_TIMEOUT:
        raise TreevizError(f"the timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} seconds, not {timeout}.")
    specs = [Spec(spec) for _, source in entries for spec in _specs(source)]
    if any(spec.name == "human" and not spec.file for spec in specs):
        raise TreevizError("a person cannot play in a match. Use: treeviz play")

    code = _UserCode()
    code.add(GAME, game)
    for index, (_, source) in enumerate(entries):
        code.add(agent_role(index), source)
    entrants = tuple(Entrant(name, describe(source)) for name, source in entries)
    rules = Rules(describe(game), entrants, int(seed), 0, bool(self_play) or len(entries) == 1, 0.0, code.digests)
    lineup = Lineup(rules, code.objects, tuple(code.import_folders))

    start = lineup.rehearse()
    plies = default_plies(start) if opening_plies is None else opening_plies
    next(openings(start, plies, 0))
    if timeout is None:
        timeout = DEFAULT_TIMEOUT + 2 * max((spec.number("time", 0.0) for spec in specs if not spec.file), default=0)
    return replace(lineup, rules=replace(rules, opening_plies=plies, timeout=float(min(timeout, _LONGEST_TIMEOUT))))


def _specs(source: object) -> list[str]:
    first = source[0] if isinstance(source, tuple) else source
    return [os.fspath(first)] if isinstance(first, str | os.PathLike) else []


class _UserCode:
    def __init__(self) -> None:
        self.digests: dict[str, str] = {}
        self.objects: dict[str, bytes] = {}
        self.import_folders: list[Path] = []

    def add(self, role: str, source: object) -> None:
        for name in named_files(*_specs(source)):
            self._add_file(Path(name), Path(name).parent)
        if not isinstance(source, str | os.PathLike):
            self._add_object(role, source)

    def _add_file(self, file: Path, root: Path) -> None:
        for path in sorted(with_imports(file, root)):
            self.digests[path.as_posix()] = digest(path.read_bytes())

    def _add_object(self, role: str, source: object) -> None:
        """What a script or a notebook defines is pickled whole. What it imports goes by name, so note those files."""
        import cloudpickle

        modules: set[str] = set()

        class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
            def reducer_override(self, item: object) -> object:
                modules.add(item.__name__ if isinstance(item, ModuleType) else str(getattr(item, "__module__", "")))
                return super().reducer_override(item)

        content = io.BytesIO()
        try:
            Pickler(content).dump(source)
        except Exception as error:
            raise TreevizError(
                f"{shorten(describe(source))} cannot be sent to a worker process: {shorten(str(error), 200)}. "
                "Put it in a file, and name it as FILE.py:NAME."
            ) from error
        self.objects[role] = content.getvalue()
        self.digests[role] = digest(_CLASS_TOKEN.sub(b"", content.getvalue()))
        for file, root in filter(None, map(users_module, sorted(modules))):
            self._add_file(file, root)
            self.import_folders.append(root)
