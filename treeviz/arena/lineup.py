"""All that a worker needs to build a match's game and agents."""

import os
import pickle
import sys
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from treeviz.arena.rules import Rules
from treeviz_engine.agent import Agent
from treeviz_engine.game import Game
from treeviz_engine.plugins.loading import users_code
from treeviz_engine.registry import make_agent, make_game, named_files
from treeviz_engine.spec import Trust
from treeviz_traces.errors import TreevizError, shorten

GAME = "<game>"


def agent_role(index: int) -> str:
    return f"<agent {index + 1}>"


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


class Parcel(NamedTuple):
    """The user's files for another machine. A place is the parts of an absolute path, less its drive."""

    files: dict[tuple[str, ...], bytes]
    current_folder: tuple[str, ...]
    import_folders: list[tuple[str, ...]]
    absolute_names: dict[str, tuple[str, ...]]


@dataclass(frozen=True)
class Lineup:
    """`objects` are pickles of what was given in place of a spec, by role. They are never saved with the match.

    Every other key of `rules.code` is the path of a file.
    """

    rules: Rules
    objects: dict[str, bytes] = field(default_factory=dict)
    import_folders: tuple[Path, ...] = ()
    trust: Trust = Trust.USER
    parcel: Parcel | None = None
    new_names: dict[str, str] = field(default_factory=dict)

    @classmethod
    def reopened(cls, rules: Rules, may_run_files: bool) -> "Lineup":
        """For a saved match, which is data: it gets to run a file only if the user says so."""
        cls.refuse_objects(rules)
        if not may_run_files and rules.code:
            raise TreevizError(
                f"that would run {shorten(', '.join(rules.code), 200)}, which the match file names. "
                "If you trust it, add --run-files (in Python, run_files=True)."
            )
        lineup = cls(rules, trust=Trust.USER if may_run_files else Trust.BROWSER)
        lineup.check_files()
        return lineup

    @staticmethod
    def refuse_objects(rules: Rules) -> None:
        if any(name.startswith("<") for name in rules.code):
            raise TreevizError(
                "this match was played by Python objects, which its file does not hold. "
                "Call treeviz.match again with the same objects, and this file as output."
            )

    @property
    def files(self) -> list[str]:
        return [name for name in self.rules.code if not name.startswith("<")]

    def make_game(self) -> Game:
        return make_game(self._source(GAME, self.rules.game), trust=self.trust)

    def make_agent(self, index: int, game: Game) -> Agent:
        """Objects are unpickled for each game, so that no game depends on those that its worker played before."""
        source = self._source(agent_role(index), self.rules.entrants[index].spec)
        if isinstance(source, tuple):
            spec, live = source
            options = live if isinstance(live, dict) else {"eval": live}
            return make_agent(self._renamed(spec), game, self.trust, **options)
        return make_agent(source, game, self.trust)

    def rehearse(self) -> Game:
        """Build everything once: a mistake shows before any game, and slow imports are on nobody's clock."""
        game = self.make_game()
        for index in range(len(self.rules.entrants)):
            self.make_agent(index, game)
        return game

    def check_files(self) -> None:
        for name in self.files:
            if not Path(name).is_file():
                raise TreevizError(f"the match needs {shorten(name, 200)}, which is not there. Is this its folder?")
            if digest(Path(name).read_bytes()) != self.rules.code[name]:
                raise TreevizError(f"{shorten(name, 200)} has changed since the match began.")

    def packed(self) -> "Lineup":
        """The same, for a machine that does not have the user's files."""
        specs = [self.rules.game, *(entrant.spec for entrant in self.rules.entrants)]
        typed = {*self.files, *named_files(*specs)}
        parcel = Parcel(
            {_place(name): Path(name).read_bytes() for name in self.files},
            _place("."),
            [_place(folder) for folder in self.import_folders],
            {name: _place(name) for name in typed if Path(name).is_absolute()},
        )
        return replace(self, parcel=parcel, import_folders=())

    def settled(self, scratch: Path) -> "Lineup":
        """Make this process ready to play. A parcel is laid out under `scratch` as it was at home."""
        if self.parcel is None:
            self.check_files()
            return self
        root = scratch / "files"
        for place, content in self.parcel.files.items():
            root.joinpath(*place[:-1]).mkdir(parents=True, exist_ok=True)
            root.joinpath(*place).write_bytes(content)
        root.joinpath(*self.parcel.current_folder).mkdir(parents=True, exist_ok=True)
        os.chdir(root.joinpath(*self.parcel.current_folder))
        sys.path[:0] = [str(root.joinpath(*place)) for place in self.parcel.import_folders]
        new_names = {name: str(root.joinpath(*place)) for name, place in self.parcel.absolute_names.items()}
        return replace(self, parcel=None, new_names=new_names)

    def _source(self, role: str, spec: str) -> Any:
        if role not in self.objects:
            return self._renamed(spec)
        with users_code(f"unpickle {shorten(spec)}"):
            return pickle.loads(self.objects[role])

    def _renamed(self, spec: str) -> str:
        for old, new in self.new_names.items():
            spec = spec.replace(old, new)
        return spec


def _place(path: str | Path) -> tuple[str, ...]:
    return PurePath(os.path.abspath(path)).parts[1:]  # noqa: PTH100, since links must stay as they are
