import copy
import enum
from dataclasses import dataclass

from games import Pawns


class Role(enum.Enum):
    US = 1
    THEM = 2


@dataclass(frozen=True, slots=True)
class Step:
    origin: int
    target: int


def alphabeta(board, role, level=0, alpha=-float("inf"), beta=float("inf")):
    if level == 4 or board.over():
        return board.score()
    steps = [Step(*move) for move in board.moves()]
    best_step = None
    if role is Role.US:
        value = -float("inf")
        while steps:
            step = steps.pop()
            child = copy.deepcopy(board)
            child.make((step.origin, step.target))
            score = alphabeta(child, Role.THEM, level + 1, alpha, beta)
            if score > value:
                value, best_step = score, step
            alpha = max(alpha, value)
            if beta <= alpha:
                break
    else:
        value = float("inf")
        while steps:
            step = steps.pop()
            child = copy.deepcopy(board)
            child.make((step.origin, step.target))
            value = min(value, alphabeta(child, Role.US, level + 1, alpha, beta))
            beta = min(beta, value)
            if beta <= alpha:
                break
    return best_step if level == 0 else value


print(alphabeta(Pawns(), Role.US))
