"""What passes between treeviz and the program whose searches it repeats."""

from dataclasses import dataclass, field


@dataclass
class Arrival:
    """The program is about to start a search, and waits."""

    number: int
    function: str
    has_depth: bool
    has_quiescence: bool
    reuses_deeper_results: bool
    kept_exits: list[str]
    typed: list[str] = field(default_factory=list)  # the input that it has read so far


@dataclass
class Order:
    """One repeat of that search. It is recorded into `facts`, or timed if there is no such file."""

    outcome: str  # the file for its Outcome
    facts: str | None
    seconds: float
    cuts: bool = True
    quiescence_cuts: bool = True
    depth: int | None = None
    reseeds: bool = False


@dataclass
class Outcome:
    seconds: float = 0.0
    depth: int | None = None  # as written, in the last pass
    is_over_budget: bool = False
    error: str | None = None
