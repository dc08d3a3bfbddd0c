"""A rule's name and explanation."""

from dataclasses import dataclass
from textwrap import dedent
from typing import Literal, TypeAlias

Level: TypeAlias = Literal["error", "advice"]


@dataclass(frozen=True)
class Rule:
    """`allowed` is what looks like the fault and is not. `needs` is told when the rule could judge no node.

    A finding is dropped where it follows from a finding of one of the rules in `echo_of`.
    """

    name: str
    level: Level
    summary: str
    why: str
    faulty: str
    mended: str
    allowed: str
    needs: str
    echo_of: tuple[str, ...] = ()

    def markdown(self) -> str:
        paragraphs = [
            f"## {self.name}",
            f"**{self.level.capitalize()}:** {self.summary}.",
            _block(self.why),
            f"Faulty:\n\n```py\n{_block(self.faulty)}\n```",
            f"Mended:\n\n```py\n{_block(self.mended)}\n```",
            f"Not flagged: {_block(self.allowed)}",
        ]
        return "\n\n".join(paragraphs)


def _block(text: str) -> str:
    return dedent(text).strip()
